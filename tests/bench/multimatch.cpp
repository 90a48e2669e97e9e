// All-pairs MultiMatch on one core. The times of multimatch_gaze 0.1.3 are quoted, not measured
// here.

#include "analysis/compare/scanpaths/multimatch.hpp"

#include <ctime>

#include <fmt/core.h>

#include "core/random.hpp"

using namespace looknext;

namespace {

using Paths = std::vector<std::vector<Fixation>>;

Paths random_paths(std::size_t count, std::size_t fixations) {
    RandomStream random(1, 0, fixations, "paths");
    Paths paths(count, std::vector<Fixation>(fixations));
    for (auto& path : paths) {
        for (Fixation& fixation : path) {
            fixation = {
                {random.uniform(0, 1280), random.uniform(0, 720)}, 0, random.uniform(0.1, 0.6)};
        }
    }
    return paths;
}

// With the preparation of the paths. Also gives the mean vector similarity.
std::pair<double, double> seconds_a_pair(const Paths& paths) {
    const std::clock_t start = std::clock();
    const std::vector<VectorPath> prepared(paths.begin(), paths.end());
    double sum = 0;
    double pairs = 0;
    for (std::size_t a = 0; a < prepared.size(); ++a) {
        for (std::size_t b = 0; b < a; ++b, ++pairs) {
            sum += multimatch(prepared[a], prepared[b], std::hypot(1280, 720))->vector;
        }
    }
    return {static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC / pairs, sum / pairs};
}

}  // namespace

int main() {
    for (const auto& [fixations, quoted_us] : {std::pair(10, 410), std::pair(50, 3900)}) {
        const auto [seconds, similarity] = seconds_a_pair(random_paths(400, fixations));
        fmt::print(
            "{} fixations: {:.2f} us a pair (mean vector similarity {:.3f}), {:.0f} times as fast "
            "as the {} us quoted for multimatch_gaze\n",
            fixations, 1e6 * seconds, similarity, quoted_us / (1e6 * seconds), quoted_us);
    }
}
