#pragma once

#include "model/perception/segmentation/pyramid.hpp"

/// How the pyramid goes through the blocks of a layer, on the way up and on the way down.
namespace looknext::perception {

// Of the rings that a block reads, the inner ones have just been read for the ring before.
template <class T>
void fetch_outermost(std::span<const Window> windows, const Plane<T>& plane, std::size_t rings) {
    for (const Window& window : windows.last(std::min(rings, windows.size()))) {
        const T* first = plane.at(0) + window.start;
        prefetch(first, first + 3 * block_lanes);
    }
}

// Calls work(block) for each block of a queue, having called fetch(block) a little earlier. The
// blocks of a lab display are scattered over the tables, so the processor cannot foresee them.
template <class Fetch, class Work>
void work_through(const std::vector<int>& queue, const Links& links, const Fetch& fetch,
                  const Work& work) {
    const std::size_t last = queue.size() - 1;
    for (std::size_t n = 0; n < queue.size(); ++n) {
        prefetch(&links.first_window[queue[std::min(n + 32, last)]]);
        const std::span<const Window> later = links.of(queue[std::min(n + 20, last)]);
        prefetch(later.data(), later.data() + later.size());
        fetch(queue[std::min(n + 10, last)]);
        work(queue[n]);
    }
}

// Tries `settle` on the stretches that are to be visited but not computed, halving those on which
// it fails. Single blocks on which it fails are queued with those to compute.
template <class Settle>
void Pyramid::settle_stretches(const Layer& layer, const Settle& settle) {
    const auto halve = [&](const auto& self, const Stretch& stretch) -> void {
        if (settle(stretch)) {
            return;
        }
        if (const int middle = (stretch.first + stretch.end) / 2; middle > stretch.first) {
            self(self, Stretch{stretch.ring, stretch.first, middle});
            self(self, Stretch{stretch.ring, middle, stretch.end});
        } else {
            compute_.insert(stretch.first);
        }
    };
    visit_.erase(compute_);
    layer.for_each_stretch(visit_, [&](const Stretch& stretch) { halve(halve, stretch); });
    compute_.list(queue_);
}

}  // namespace looknext::perception
