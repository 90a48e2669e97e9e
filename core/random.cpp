#include "core/random.hpp"

#include <algorithm>
#include <numeric>

#include "core/units.hpp"

namespace looknext {
namespace {

constexpr std::uint64_t golden_gamma = 0x9e3779b97f4a7c15;

constexpr std::uint64_t mix(std::uint64_t z) {
    z = (z ^ (z >> 30)) * 0xbf58476d1ce4e5b9;
    z = (z ^ (z >> 27)) * 0x94d049bb133111eb;
    return z ^ (z >> 31);
}

}  // namespace

std::uint64_t hash_combine(std::uint64_t hash, std::uint64_t value) {
    return mix(mix(hash + golden_gamma) ^ value);
}

std::uint64_t hash_text(std::string_view text, std::uint64_t hash) {
    for (std::size_t at = 0; at < text.size(); at += 8) {
        std::uint64_t word = 0;
        for (const char byte : text.substr(at, 8)) {
            word = word << 8 | static_cast<unsigned char>(byte);
        }
        hash = hash_combine(hash, word);
    }
    return hash_combine(hash, text.size());
}

RandomStream::RandomStream(std::uint64_t seed, std::uint64_t subject, std::uint64_t trial,
                           std::string_view purpose)
    : state_(hash_text(purpose, hash_combine(hash_combine(seed, subject), trial))) {}

std::uint64_t RandomStream::bits() {
    return mix(state_ += golden_gamma);
}

double RandomStream::uniform() {
    return (static_cast<double>(bits() >> 12) + 0.5) * 0x1p-52;
}

std::size_t RandomStream::below(std::size_t count) {
    return std::min(count - 1, static_cast<std::size_t>(uniform() * static_cast<double>(count)));
}

double RandomStream::normal() {
    const double radius = std::sqrt(-2 * std::log(uniform()));
    return radius * std::cos(2 * pi * uniform());
}

std::size_t RandomStream::weighted(std::span<const double> weights) {
    double remaining = uniform() * std::accumulate(weights.begin(), weights.end(), 0.0);
    std::size_t chosen = 0;
    for (std::size_t i = 0; i < weights.size() && remaining > 0; ++i) {
        if (weights[i] > 0) {
            chosen = i;
            remaining -= weights[i];
        }
    }
    return chosen;
}

}  // namespace looknext
