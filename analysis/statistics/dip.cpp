#include "analysis/statistics/dip.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <complex>
#include <memory>
#include <numbers>
#include <utility>

#include "core/memo.hpp"
#include "core/random.hpp"
#include "core/units.hpp"

namespace looknext {
namespace {

constexpr std::size_t null_samples = 2000;

// The convex minorant (side 1) or concave majorant (side -1) of the points (x[i], i), low to high.
struct Hull {
    Hull(Sample x, int low, int high, int side) : height(high - low + 1), first(low) {
        for (int i = low; i <= high; ++i) {
            while (corners.size() >= 2) {
                const int a = corners[corners.size() - 2];
                const int b = corners.back();
                if (side * ((x[b] - x[a]) * (i - a) - (x[i] - x[a]) * (b - a)) > 0) {
                    break;
                }
                corners.pop_back();
            }
            corners.push_back(i);
        }
        for (std::size_t k = 1; k < corners.size(); ++k) {
            const int a = corners[k - 1];
            const int b = corners[k];
            const double slope = (b - a) / (x[b] - x[a]);
            for (int i = a; i <= b; ++i) {
                height[i - low] = a + slope * (x[i] - x[a]);
            }
        }
    }
    double at(int i) const { return height[i - first]; }

    std::vector<int> corners;
    std::vector<double> height;
    int first;
};

// The peak lies between `low` and `high`. That interval shrinks to where the two hulls are farthest
// apart, and the dip is the worst fit of the hulls to what it leaves behind. Heights are counts,
// and a step of the distribution is one count high.
double dip_of(Sample x) {
    int low = 0;
    int high = static_cast<int>(x.size()) - 1;
    double dip = 1;
    while (low < high) {
        const Hull below(x, low, high, 1);
        const Hull above(x, low, high, -1);
        double widest = 0;
        int at = low;
        for (const Hull* hull : {&below, &above}) {
            for (const int corner : hull->corners) {
                if (const double gap = above.at(corner) - below.at(corner) + 1; gap > widest) {
                    widest = gap;
                    at = corner;
                }
            }
        }
        if (widest <= dip) {
            break;
        }
        const int next_low = *(std::ranges::upper_bound(below.corners, at) - 1);
        const int next_high = *std::ranges::lower_bound(above.corners, at);
        for (int i = low; i <= next_low; ++i) {
            dip = std::max(dip, i - below.at(i) + 1);
        }
        for (int i = next_high; i <= high; ++i) {
            dip = std::max(dip, above.at(i) - i + 1);
        }
        if (next_low == low && next_high == high) {
            break;
        }
        low = next_low;
        high = next_high;
    }
    return dip / (2 * static_cast<double>(x.size()));
}

double smallest_step(Sample sorted) {
    double step = infinity;
    for (std::size_t i = 1; i < sorted.size(); ++i) {
        step = sorted[i] > sorted[i - 1] ? std::min(step, sorted[i] - sorted[i - 1]) : step;
    }
    return step;
}

std::vector<double> without_ties(Sample sorted) {
    const double step = smallest_step(sorted);
    std::vector<double> spread;
    for (auto first = sorted.begin(); first != sorted.end();) {
        const auto last = std::upper_bound(first, sorted.end(), *first);
        const auto count = static_cast<double>(last - first);
        for (long i = 0; i < last - first; ++i) {
            spread.push_back(*first + step * ((static_cast<double>(i) + 0.5) / count - 0.5));
        }
        first = last;
    }
    return spread;
}

// Times that were sampled every q ms keep one phase of that period, even if they are then rounded
// or jittered: |mean exp(2 pi i t / q)| has a peak there. This is the longest such period, or 0.
double sampling_period_ms(Sample sorted_ms) {
    constexpr double lowest_per_ms = 0.027;
    constexpr double highest_per_ms = 0.5;
    constexpr double widest_ms = 2000;
    std::vector<double> times;
    const double median = sorted_ms[sorted_ms.size() / 2];
    for (const std::size_t i : spread_over(sorted_ms.size(), 500)) {
        if (std::abs(sorted_ms[i] - median) <= widest_ms / 2) {
            times.push_back(sorted_ms[i] - median);
        }
    }
    if (times.empty()) {
        return 0;
    }
    const double step = 1 / (8 * std::max(times.back() - times.front(), 100.0));
    std::vector<std::complex<double>> sums(
        static_cast<std::size_t>((highest_per_ms - lowest_per_ms) / step));
    for (const double time : times) {
        const auto turn = std::polar(1.0, 2 * std::numbers::pi * time * step);
        auto phase = std::polar(1.0, 2 * std::numbers::pi * time * lowest_per_ms);
        for (std::complex<double>& sum : sums) {
            sum += std::exchange(phase, phase * turn);
        }
    }
    const auto coherence = [&](std::size_t k) {
        return std::abs(sums[k]) / static_cast<double>(times.size());
    };
    // By chance, n times reach a coherence c with the probability exp(-n c^2).
    const double least = std::clamp(std::sqrt(9 / static_cast<double>(sorted_ms.size())), 0.2, 0.9);
    for (std::size_t k = 1; k + 1 < sums.size(); ++k) {
        const double before = coherence(k - 1);
        const double here = coherence(k);
        const double after = coherence(k + 1);
        if (here >= least && here > before && here >= after) {
            const double vertex = (before - after) / (2 * (before - 2 * here + after));
            return 1 / (lowest_per_ms + step * (static_cast<double>(k) + vertex));
        }
    }
    return 0;
}

std::shared_ptr<const std::vector<double>> uniform_dips(std::size_t count) {
    static const Memo<std::size_t, std::shared_ptr<const std::vector<double>>> memo(128);
    return memo.get(count, [&] {
        RandomStream random(0, 0, count, "dip");
        std::vector<double> dips(null_samples);
        std::vector<double> x(count);
        for (double& dip : dips) {
            // Sums of exponential steps are sorted uniform values, up to a scale.
            double sum = 0;
            std::ranges::generate(x, [&] { return sum -= std::log(random.uniform()); });
            dip = dip_of(x);
        }
        return std::make_shared<const std::vector<double>>(std::move(dips));
    });
}

}  // namespace

DipTest dip_test(Sample sorted) {
    if (sorted.size() < 4 || sorted.front() == sorted.back()) {
        return {std::nan(""), std::nan("")};
    }
    const double dip = dip_of(without_ties(sorted));
    // The null distribution of sqrt(n) dip hardly changes with n, so a few sizes serve all large
    // ones.
    const std::size_t n = sorted.size();
    const std::size_t tabled = n <= 64 ? n : std::min<std::size_t>(std::bit_floor(n + n / 2), 1024);
    const double scaled = dip * std::sqrt(static_cast<double>(n) / static_cast<double>(tabled));
    const auto as_large = std::ranges::count_if(
        *uniform_dips(tabled), [&](double null) { return null >= scaled - 1e-12; });
    return {dip, static_cast<double>(as_large + 1) / (null_samples + 1)};
}

// Each time gets uniform noise as wide as the sampling period, which fills the gaps, and logistic
// noise with an SD of 1.5 ms for what rounding leaves. Both are log-concave, so they add no peak to
// a single one (Ibragimov 1956). They come from an evenly spread sequence, not from random draws.
DipTest dip_test_of_times(Sample sorted_ms) {
    if (sorted_ms.size() < 4 || sorted_ms.front() == sorted_ms.back()) {
        return dip_test(sorted_ms);
    }
    double period_ms = sampling_period_ms(sorted_ms);
    if (std::ranges::adjacent_find(sorted_ms) != sorted_ms.end()) {
        period_ms = std::max(period_ms, smallest_step(sorted_ms));
    }
    if (period_ms == 0) {
        return dip_test(sorted_ms);
    }
    constexpr double logistic_scale_ms = 0.8;
    std::vector<double> spread;
    for (const double time_ms : sorted_ms) {
        const auto count = static_cast<double>(spread.size() + 1);
        const double u = std::fmod(count * std::numbers::phi, 1);
        const double v = std::fmod(count * std::numbers::sqrt2, 1);
        spread.push_back(time_ms + period_ms * (u - 0.5) +
                         logistic_scale_ms * std::log(v / (1 - v)));
    }
    std::ranges::sort(spread);
    return dip_test(spread);
}

}  // namespace looknext
