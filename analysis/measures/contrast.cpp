#include "analysis/measures/contrast.hpp"

#include <algorithm>

namespace looknext {

Contrast contrast_of(const SubjectValues& a, const SubjectValues& b) {
    Contrast pairs{.paired = true};
    for (std::size_t i = 0; i < a.subjects.size(); ++i) {
        const auto other = std::ranges::lower_bound(b.subjects, a.subjects[i]);
        if (other != b.subjects.end() && *other == a.subjects[i]) {
            pairs.a.push_back(a.values[i]);
            pairs.b.push_back(b.values[other - b.subjects.begin()]);
        }
    }
    return pairs.a.size() >= 2 ? pairs : Contrast{a.values, b.values};
}

}  // namespace looknext
