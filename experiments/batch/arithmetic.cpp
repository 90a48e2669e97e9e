#include "experiments/batch/arithmetic.hpp"

#include <bit>
#include <cmath>
#include <cstdlib>

#include <fmt/core.h>

#include "core/random.hpp"

namespace looknext {
namespace {

template <class Real>
std::uint64_t hash_of_functions(std::uint64_t hash, Real x) {
    for (const double value :
         {std::exp(x), std::log(x), std::pow(x, x), std::sin(x), std::cos(x), std::tan(x),
          std::atan2(x, Real{3}), std::asin(x / 8), std::tanh(x), std::erfc(x)}) {
        hash = hash_combine(hash, std::bit_cast<std::uint64_t>(value));
    }
    return hash;
}

}  // namespace

std::string arithmetic_fingerprint() {
    // The variants disagree on about one argument in a thousand.
    constexpr int arguments = 5000;
    static const std::uint64_t fingerprint = [] {
        RandomStream random(0, 0, 0, "arithmetic");
        std::uint64_t hash = 0;
        for (int i = 0; i < arguments; ++i) {
            const double x = random.uniform(0, 8);
            hash = hash_of_functions(hash_of_functions(hash, x), static_cast<float>(x));
        }
        return hash;
    }();
    return fmt::format("libm-{:016x}", fingerprint);
}

std::string arithmetic_tunables() {
#ifdef __x86_64__
    if (!__builtin_cpu_supports("fma") || !__builtin_cpu_supports("avx2")) {
        return "glibc.cpu.hwcaps=-FMA,-AVX2";
    }
#endif
    const char* own = std::getenv("GLIBC_TUNABLES");
    return own != nullptr ? own : "";
}

}  // namespace looknext
