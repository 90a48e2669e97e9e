// Precompiled once for all source files, which cuts a clean build by a third. Each file still
// includes what it uses: ./dev lint parses them without this.
#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <deque>
#include <filesystem>
#include <functional>
#include <map>
#include <memory>
#include <mutex>
#include <numeric>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <variant>
#include <vector>

#include <fmt/core.h>
