#pragma once

#include <cstdint>
#include <span>
#include <string_view>
#include <utility>

namespace looknext {

/// Mixes `value` into a 64-bit hash, the same way on every machine.
std::uint64_t hash_combine(std::uint64_t hash, std::uint64_t value);
std::uint64_t hash_text(std::string_view text, std::uint64_t hash = 0);

/// Random numbers addressed by what they are for. The same four keys give the same draws on any
/// thread and in any order of trials; any other keys give an independent stream. The generator is
/// SplitMix64, and the distributions are written here because the standard library's differ
/// between implementations.
class RandomStream {
public:
    RandomStream(std::uint64_t seed, std::uint64_t subject, std::uint64_t trial,
                 std::string_view purpose);

    std::uint64_t bits();
    /// Within (0, 1), never at either end.
    double uniform();
    double uniform(double low, double high) { return low + (high - low) * uniform(); }
    /// One of 0 .. count - 1.
    std::size_t below(std::size_t count);
    bool chance(double probability) { return uniform() < probability; }
    /// Standard normal, by Box-Muller.
    double normal();
    /// An index drawn in proportion to `weights`, which must have a positive sum.
    std::size_t weighted(std::span<const double> weights);

    template <class Range>
    void shuffle(Range& range) {
        for (std::size_t count = range.size(); count > 1; --count) {
            std::swap(range[count - 1], range[below(count)]);
        }
    }

private:
    std::uint64_t state_;
};

}  // namespace looknext
