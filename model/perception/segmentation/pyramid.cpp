#include "model/perception/segmentation/pyramid.hpp"

namespace looknext::perception {
namespace {

template <class Level>
void set_label(Level& level, int block, Label label) {
    if (level.label_of[block] != label) {
        level.labels.fill(block, label);
        level.label_of[block] = label;
    }
}

void add(Tally& tally, const Triple& color, int samples) {
    for (int c = 0; c < 3; ++c) {
        tally.color[c] += static_cast<double>(color[c]) * samples;
    }
    tally.samples += samples;
}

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

}  // namespace

Pyramid::Pyramid(const Wiring& wiring)
    : wiring_(wiring),
      taps_(4 * Kernels::filter_batch * wiring.most_taps),
      tap_labels_(2L * wiring.most_taps + 1) {
    for (const Wiring::Level& wired : wiring.levels) {
        const int blocks = wired.layer.size();
        Level level{{Plane<float>(blocks), Plane<float>(blocks), Plane<float>(blocks)},
                    Plane<Label>(blocks),
                    std::vector<Pixel>(blocks, mixed),
                    std::vector<Label>(blocks, mixed)};
        level.colored.clear(blocks);
        level.labeled.clear(blocks);
        level.labeled.insert(0, blocks);
        levels_.push_back(std::move(level));
    }
    // By the third layer, a dense pass is cheap and the ground's label has spread. Below a dense
    // layer every member must have a parent, to inherit that label unseen.
    const int highest = std::min(3, static_cast<int>(levels_.size()) - 1);
    while (lowest_dense_ < highest && wiring.levels[lowest_dense_].parents.complete) {
        ++lowest_dense_;
    }
}

const Triple& Pyramid::opponent(Pixel pixel) {
    if (pixel != last_converted_.first) {
        last_converted_ = {pixel, kernels_->opponent_of(pixel)};
    }
    return last_converted_.second;
}

void Pyramid::restore_colors(Level& level, const BlockSet& except) {
    level.colored.erase(except);
    level.colored.for_each([&](int block) { set_color(level, block, background_); });
    level.colored.clear(level.color_of.size());
    level.detailed.clear(level.color_of.size());
}

inline void Pyramid::set_color(Level& level, int block, Pixel color) {
    if (color != mixed && color != level.color_of[block]) {
        const Triple value = opponent(color);
        for (int c = 0; c < 3; ++c) {
            level.colors[c].fill(block, value[c]);
        }
    }
    level.color_of[block] = color;
}

// What is linked to the blocks of interest is to be visited, and what is linked to the detailed
// ones among them is to be computed.
void Pyramid::plan(const Links& links, const Layer& from, const BlockSet& of_interest,
                   const BlockSet& detailed, const Layer& to) {
    compute_.clear(to.size());
    links.mark(from, detailed, compute_);
    visit_ = compute_;
    spare_ = of_interest;
    spare_.erase(detailed);
    links.mark(from, spare_, visit_);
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

void Pyramid::filter(int n) {
    const Wiring::Level& wired = wiring_.levels[n];
    const Wiring::Level& wired_below = wiring_.levels[n - 1];
    const Level& below = levels_[n - 1];
    Level& level = levels_[n];
    plan(wired_below.parents, wired_below.layer, below.colored, below.detailed, wired.layer);
    restore_colors(level, visit_);
    settle_stretches(wired.layer, [&](const Stretch& stretch) {
        const Pixel color = wired.inputs.common(wired.layer, stretch, below.color_of);
        if (color == mixed) {
            return false;
        }
        for (int block = stretch.first; block < stretch.end; ++block) {
            set_color(level, block, color);
        }
        if (color != background_) {
            level.colored.insert(stretch.first, stretch.end);
        }
        return true;
    });
    const auto fetch = [&](int block) {
        prefetch(&wired.weights[wired.first_weight[block]],
                 wired.weights.data() + wired.first_weight[block + 1]);
        for (const Plane<float>& plane : std::span(below.colors).last(settings_.gray ? 1 : 3)) {
            fetch_outermost(wired.inputs.of(block), plane, 2);
        }
    };
    const int* first = queue_.data();
    work_through(queue_, wired.inputs, fetch, [&](const int& last) {
        const std::span<const int> batch(first, &last + 1);
        if (batch.size() < Kernels::filter_batch && &last != &queue_.back()) {
            return;
        }
        const auto background =
            kernels_->filter(wired, batch, below.colors, settings_, taps_.data(), level.colors);
        for (std::size_t i = 0; i < batch.size(); ++i) {
            const bool detailed = (wired.layer.blocks[batch[i]].lanes & ~background[i]) != 0;
            level.color_of[batch[i]] = detailed ? mixed : background_;
            level.detailed.insert_if(batch[i], detailed);
        }
        first += batch.size();
    });
    level.colored.insert(level.detailed);
}

// Blocks of one colour, under parents that all have that colour and one label, inherit it.
bool Pyramid::settle_labels(int n, const Stretch& stretch) {
    const Wiring::Level& wired = wiring_.levels[n];
    Level& level = levels_[n];
    const Level& above = levels_[n + 1];
    const Pixel color = wired.parents.common(wired.layer, stretch, above.color_of);
    const Label label = wired.parents.common(wired.layer, stretch, above.label_of);
    if (!wired.parents.complete || color == mixed || label == mixed ||
        !std::all_of(level.color_of.begin() + stretch.first, level.color_of.begin() + stretch.end,
                     [&](Pixel own) { return own == color; })) {
        return false;
    }
    for (int block = stretch.first; block < stretch.end; ++block) {
        set_label(level, block, label);
    }
    if (label != ground_mark) {
        level.labeled.insert(stretch.first, stretch.end);
    }
    return true;
}

inline void Pyramid::inherit(int n, int block) {
    const Wiring::Level& wired = wiring_.levels[n];
    Level& level = levels_[n];
    const Level& above = levels_[n + 1];
    Label* labels = level.labels.at(block);
    const Kernels::Inherited inherited =
        kernels_->inherit(wired.parents.of(block), above.colors, above.labels, level.colors, block,
                          settings_, labels);
    const LaneSet lanes = wired.layer.blocks[block].lanes;
    const LaneSet founders = n == 0 ? 0 : inherited.orphans & lanes;
    for (LaneSet rest = founders; rest != 0; rest &= rest - 1) {
        labels[std::countr_zero(rest)] = ++labels_;
    }
    const bool detailed = (founders | (lanes & ~inherited.like_first)) != 0;
    level.label_of[block] = detailed ? mixed : labels[0];
    level.detailed.insert_if(block, detailed);
    level.labeled.insert_if(block, level.label_of[block] != ground_mark);
}

void Pyramid::label_layer(int n, Labeling& labeling) {
    const Wiring::Level& wired = wiring_.levels[n];
    const Wiring::Level& wired_above = wiring_.levels[n + 1];
    Level& level = levels_[n];
    plan(wired_above.inputs, wired_above.layer, levels_[n + 1].labeled, levels_[n + 1].detailed,
         wired.layer);
    visit_.insert(level.colored);
    compute_.insert(level.detailed);
    if (n >= lowest_dense_) {
        visit_.insert(0, wired.layer.size());
    } else {
        level.labeled.erase(visit_);
        level.labeled.for_each([&](int block) { set_label(level, block, ground_mark); });
    }
    level.labeled = level.colored;
    if (n == 0) {
        // From here on, only the labels of the samples count.
        level.detailed.clear(wired.layer.size());
    }
    settle_stretches(wired.layer,
                     [&](const Stretch& stretch) { return settle_labels(n, stretch); });

    // The samples are split by label while their colours are still at hand.
    const bool splitting = n == 0;
    if (splitting) {
        labeling.tallies.assign(labels_ + 1, {});
    }
    const auto fetch = [&](int block) {
        for (const Plane<float>& plane : std::span(level.colors).last(settings_.gray ? 1 : 3)) {
            prefetch(plane.at(block));
        }
        prefetch(level.labels.at(block));
    };
    work_through(queue_, wired.parents, fetch, [&](int block) {
        inherit(n, block);
        if (splitting && level.labeled.contains(block)) {
            add_pieces(block, labeling);
        }
    });
}

// Finds the label of most blocks of the background, by Boyer and Moore's majority vote. Any other
// would give the same regions, only more slowly.
Label Pyramid::mark_ground(int n) {
    Level& level = levels_[n];
    const int blocks = wiring_.levels[n].layer.size();
    Label ground = 0;
    for (int block = 0, lead = 0; block < blocks; ++block) {
        const Label label = level.label_of[block];
        if (level.color_of[block] == background_ && label != mixed) {
            ground = lead == 0 ? label : ground;
            lead += label == ground ? 1 : -1;
        }
    }
    level.labeled = level.colored;
    for (int block = 0; block < blocks; ++block) {
        if (ground != 0 && level.label_of[block] == ground) {
            set_label(level, block, ground_mark);
            continue;
        }
        level.labeled.insert(block);
        if (ground != 0 && level.label_of[block] == mixed) {
            std::replace(level.labels.at(block), level.labels.at(block + 1), ground, ground_mark);
        }
    }
    return ground;
}

inline void Pyramid::add_pieces(int block, Labeling& labeling) {
    const Level& samples = levels_[0];
    const Block& own = wiring_.levels[0].layer.blocks[block];
    const Label one = samples.label_of[block];
    if (one == mixed || samples.color_of[block] == mixed) {
        kernels_->split(samples.colors, samples.labels.at(block), block, own.lanes, settings_.gray,
                        labeling.ground, labeling.tallies.data(), labeling.pieces);
    } else if (one != 0) {
        const Label label = one == ground_mark ? labeling.ground : one;
        add(labeling.tallies[label], opponent(samples.color_of[block]), own.count);
        labeling.pieces.emplace_back() = {block, own.lanes, label};
    }
}

// Of the blocks that label_layer() has not split.
void Pyramid::collect_pieces(Labeling& labeling) {
    const Layer& layer = wiring_.levels[0].layer;
    visit_ = levels_[0].labeled;
    int unvisited = layer.count;
    layer.for_each_stretch(visit_, [&](const Stretch& stretch) {
        unvisited -=
            (stretch.end - stretch.first - 1) * block_lanes + layer.blocks[stretch.end - 1].count;
    });
    visit_.erase(compute_);
    visit_.for_each([&](int block) { add_pieces(block, labeling); });
    add(labeling.tallies[labeling.ground], opponent(background_), unvisited);
}

void Pyramid::collect_overlaps(Labeling& labeling) {
    const Level& samples = levels_[0];
    const Wiring::Level& wired_samples = wiring_.levels[0];
    const Wiring::Level& wired = wiring_.levels[1];
    plan(wired_samples.parents, wired_samples.layer, samples.labeled, samples.detailed,
         wired.layer);
    settle_stretches(wired.layer, [&](const Stretch& stretch) {
        return wired.inputs.common(wired.layer, stretch, samples.label_of) != mixed;
    });
    const auto fetch = [&](int block) {
        fetch_outermost(wired.inputs.of(block), samples.labels, 2);
    };
    work_through(queue_, wired.inputs, fetch, [&](int block) {
        kernels_->overlaps(wired.inputs.of(block), samples.labels, tap_labels_.data(), counter_);
    });
    counter_.finish(labeling.overlaps);
    for (Overlap& overlap : labeling.overlaps) {
        overlap.b = overlap.b == ground_mark ? labeling.ground : overlap.b;
    }
}

void Pyramid::label(const Survey& survey, Pixel background, const RegionOptions& options, bool gray,
                    Labeling& labeling) {
    kernels_ = &kernels();
    if (background != background_) {
        background_ = background;
        for (Level& level : levels_) {
            level.colored.insert(0, static_cast<int>(level.color_of.size()));
        }
    }
    settings_ = {static_cast<float>(1 / square(options.d_max1)),
                 static_cast<float>(square(options.d_max1)),
                 static_cast<float>(options.c_min),
                 options.i_num,
                 gray,
                 opponent(background_)};
    Level& samples = levels_[0];
    restore_colors(samples, survey.blocks);
    survey.blocks.for_each([&](int block) {
        const Pixel color = survey.colors[block];
        set_color(samples, block, color);
        samples.colored.insert_if(block, color != background_);
        samples.detailed.insert_if(block, color == mixed);
    });
    const int top = static_cast<int>(levels_.size()) - 1;
    for (int n = 1; n <= top; ++n) {
        filter(n);
    }

    labels_ = levels_[top].colors[2].at(0)[0] == unconfident ? 0 : 1;
    set_label(levels_[top], 0, labels_);
    labeling.pieces.clear();
    labeling.ground = 0;
    for (int n = top; n >= 0; --n) {
        if (n < top) {
            label_layer(n, labeling);
        }
        if (n == lowest_dense_ && n > 0) {
            labeling.ground = mark_ground(n);
        }
    }
    collect_pieces(labeling);
    collect_overlaps(labeling);
}

void Pyramid::add_ground(Labeling& labeling) {
    const Layer& layer = wiring_.levels[0].layer;
    visit_.clear(layer.size());
    visit_.insert(0, layer.size());
    visit_.erase(levels_[0].labeled);
    visit_.for_each([&](int block) {
        labeling.pieces.emplace_back() = {block, layer.blocks[block].lanes, labeling.ground};
    });
}

}  // namespace looknext::perception
