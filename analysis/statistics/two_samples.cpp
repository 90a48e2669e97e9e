#include "analysis/statistics/two_samples.hpp"

#include <algorithm>
#include <cmath>

#include "core/units.hpp"

namespace looknext {
namespace {

constexpr int reassignments = 499;

// Visits each stretch between neighbouring values with its width and the gap between the two
// cumulative distributions on it.
template <class Visit>
void for_each_gap(Sample a, Sample b, const Visit& visit) {
    std::size_t i = 0;
    std::size_t j = 0;
    const auto next = [&] {
        return std::min(i < a.size() ? a[i] : infinity, j < b.size() ? b[j] : infinity);
    };
    const double step_a = 1 / static_cast<double>(a.size());
    const double step_b = 1 / static_cast<double>(b.size());
    for (double from = next(); i + j + 1 < a.size() + b.size();) {
        ++(i < a.size() && a[i] == from ? i : j);
        if (const double to = next(); to > from) {
            visit(to - from,
                  std::abs(static_cast<double>(i) * step_a - static_cast<double>(j) * step_b));
            from = to;
        }
    }
}

// The samples merge along a random path through an n by m lattice. This sums the chance of its
// first step to a point with the given gap.
double exact_ks_p_value(double distance, std::size_t n, std::size_t m) {
    const auto rows = static_cast<double>(n);
    const auto columns = static_cast<double>(m);
    std::vector<double> reach(m + 2);
    reach[0] = 1;
    double p = 0;
    for (std::size_t i = 0; i <= n; ++i) {
        for (std::size_t j = 0; j <= m; ++j) {
            const double rows_left = rows - static_cast<double>(i);
            const double columns_left = columns - static_cast<double>(j);
            if (std::abs(rows_left / rows - columns_left / columns) > distance - 1e-9) {
                p += reach[j];
                reach[j] = 0;
            } else if (rows_left + columns_left > 0) {
                reach[j + 1] += reach[j] * columns_left / (rows_left + columns_left);
                reach[j] *= rows_left / (rows_left + columns_left);
            }
        }
    }
    return p;
}

}  // namespace

double ks_distance(Sample a, Sample b) {
    if (a.empty() || b.empty()) {
        return std::nan("");
    }
    double largest = 0;
    for_each_gap(a, b, [&](double /*width*/, double gap) { largest = std::max(largest, gap); });
    return largest;
}

double wasserstein_distance(Sample a, Sample b) {
    if (a.empty() || b.empty()) {
        return std::nan("");
    }
    double area = 0;
    for_each_gap(a, b, [&](double width, double gap) { area += width * gap; });
    return area;
}

double ks_p_value(double distance, std::size_t n, std::size_t m) {
    if (std::isnan(distance)) {
        return distance;
    }
    if (n * m < 10000) {
        return exact_ks_p_value(distance, n, m);
    }
    // 2 sum (-1)^(k - 1) exp(-2 k^2 z^2), which is 1 to twelve digits below z = 0.2.
    const double z = distance * std::sqrt(static_cast<double>(n * m) / static_cast<double>(n + m));
    double sum = 0;
    for (int k = 40; k > 0; --k) {
        sum = 2 * std::exp(-2 * square(k * z)) - sum;
    }
    return z < 0.2 ? 1 : std::min(1.0, sum);
}

double ks_cluster_p_value(const std::vector<std::vector<double>>& a,
                          const std::vector<std::vector<double>>& b, RandomStream& random) {
    if (a.size() < 2 || b.size() < 2) {
        return std::nan("");
    }
    std::vector<std::pair<double, std::size_t>> pooled;
    std::vector<double> sizes;
    std::vector<char> in_a;
    for (const auto* side : {&a, &b}) {
        for (const std::vector<double>& cluster : *side) {
            for (const double value : cluster) {
                pooled.emplace_back(value, sizes.size());
            }
            sizes.push_back(static_cast<double>(cluster.size()));
            in_a.push_back(side == &a ? 1 : 0);
        }
    }
    std::ranges::sort(pooled);
    std::vector<double> steps(sizes.size());
    const auto distance = [&] {
        double count_a = 0;
        for (std::size_t i = 0; i < sizes.size(); ++i) {
            count_a += in_a[i] * sizes[i];
        }
        for (std::size_t i = 0; i < sizes.size(); ++i) {
            steps[i] =
                in_a[i] != 0 ? 1 / count_a : -1 / (static_cast<double>(pooled.size()) - count_a);
        }
        double gap = 0;
        double largest = 0;
        for (std::size_t i = 0; i + 1 < pooled.size(); ++i) {
            gap += steps[pooled[i].second];
            largest =
                pooled[i + 1].first > pooled[i].first ? std::max(largest, std::abs(gap)) : largest;
        }
        return largest;
    };
    const double observed = distance();
    int as_large = 1;
    for (int i = 0; i < reassignments; ++i) {
        random.shuffle(in_a);
        as_large += distance() > observed - 1e-9 ? 1 : 0;
    }
    return as_large / (reassignments + 1.0);
}

}  // namespace looknext
