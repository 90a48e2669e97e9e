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

}  // namespace

Pyramid::Pyramid(const Wiring& wiring)
    : wiring_(wiring), taps_(4L * wiring.most_taps), tap_labels_(2L * wiring.most_taps + 1) {
    for (const Wiring::Level& wired : wiring.levels) {
        const int blocks = wired.layer.size();
        Level level{{Plane<float>(blocks), Plane<float>(blocks), Plane<float>(blocks)},
                    Plane<Label>(blocks),
                    std::vector<Pixel>(blocks, mixed),
                    std::vector<Label>(blocks, mixed)};
        level.colored.clear(blocks);
        level.labeled.clear(blocks);
        level.labeled.insert_all(blocks);
        levels_.push_back(std::move(level));
    }
    // By the third layer, a dense pass is cheap and the ground's label has spread. Below a dense
    // layer every member must have a parent, to inherit that label unseen.
    const int highest = std::min(3, static_cast<int>(levels_.size()) - 1);
    while (lowest_dense_ < highest && wiring.levels[lowest_dense_].parents.complete) {
        ++lowest_dense_;
    }
}

void Pyramid::begin(Pixel background) {
    kernels_ = &kernels();
    if (background != background_) {
        background_ = background;
        for (Level& level : levels_) {
            level.colored.insert_all(static_cast<int>(level.color_of.size()));
        }
    }
}

const Triple& Pyramid::opponent(Pixel pixel) {
    if (pixel != last_converted_.first) {
        last_converted_ = {pixel, kernels_->opponent_of(pixel)};
    }
    return last_converted_.second;
}

void Pyramid::fill(Level& level, int block, Pixel color) {
    const Triple value = opponent(color);
    for (int c = 0; c < 3; ++c) {
        level.colors[c].fill(block, value[c]);
    }
}

void Pyramid::filter(int n, const FilterSettings& settings) {
    const Wiring::Level& wired = wiring_.levels[n];
    const Level& below = levels_[n - 1];
    Level& level = levels_[n];
    visit_.clear(wired.layer.size());
    below.colored.for_each([&](int block) { wiring_.levels[n - 1].parents.mark(block, visit_); });
    recolor(level, [&](int block) {
        if (const Pixel color = wired.inputs.common(block, below.color_of); color != mixed) {
            return color;
        }
        const LaneSet lanes = wired.layer.blocks[block].lanes;
        const LaneSet background =
            kernels_->filter(wired, block, below.colors, settings, taps_.data(), level.colors);
        level.color_of[block] = (background & lanes) == lanes ? background_ : mixed;
        return level.color_of[block];
    });
}

void Pyramid::label_block(int n, int block, const FilterSettings& settings) {
    const Wiring::Level& wired = wiring_.levels[n];
    Level& level = levels_[n];
    if (n + 1 == std::ssize(levels_)) {
        set_label(level, block, level.colors[2].at(block)[0] == unconfident ? 0 : ++labels_);
        return;
    }
    const Level& above = levels_[n + 1];
    const Pixel color = level.color_of[block];
    if (color != mixed && wired.parents.complete &&
        wired.parents.common(block, above.color_of) == color) {
        if (const Label label = wired.parents.common(block, above.label_of); label != mixed) {
            set_label(level, block, label);
            return;
        }
    }
    Label* labels = level.labels.at(block);
    const Kernels::Inherited inherited = kernels_->inherit(
        wired.parents.of(block), above.colors, above.labels, level.colors, block, settings, labels);
    const LaneSet lanes = wired.layer.blocks[block].lanes;
    const LaneSet founders = n == 0 ? 0 : inherited.orphans & lanes;
    for (LaneSet rest = founders; rest != 0; rest &= rest - 1) {
        labels[std::countr_zero(rest)] = ++labels_;
    }
    level.label_of[block] =
        founders == 0 && (inherited.like_first & lanes) == lanes ? labels[0] : mixed;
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

void Pyramid::label_sparsely(int n, const FilterSettings& settings) {
    Level& level = levels_[n];
    visit_ = level.colored;
    levels_[n + 1].labeled.for_each(
        [&](int block) { wiring_.levels[n + 1].inputs.mark(block, visit_); });
    level.labeled.erase(visit_);
    level.labeled.for_each([&](int block) { set_label(level, block, ground_mark); });
    level.labeled = level.colored;
    visit_.for_each([&](int block) {
        label_block(n, block, settings);
        level.labeled.insert(block, static_cast<int>(level.label_of[block] != ground_mark));
    });
}

void Pyramid::collect_pieces(Labeling& labeling) {
    const Layer& layer = wiring_.levels[0].layer;
    const Level& samples = levels_[0];
    labeling.tallies.assign(labels_ + 1, {});
    labeling.pieces.clear();
    int unvisited = layer.count;
    samples.labeled.for_each([&](int block) {
        const Block& own = layer.blocks[block];
        unvisited -= own.count;
        const Label one = samples.label_of[block];
        if (one != mixed && one != 0 && samples.color_of[block] != mixed) {
            const Label label = one == ground_mark ? labeling.ground : one;
            add(labeling.tallies[label], opponent(samples.color_of[block]), own.count);
            labeling.pieces.push_back({block, own.lanes, label});
        } else if (one != 0) {
            kernels_->split(samples.colors, samples.labels.at(block), block, own.lanes,
                            labeling.ground, labeling.tallies.data(), labeling.pieces);
        }
    });
    add(labeling.tallies[labeling.ground], opponent(background_), unvisited);
}

void Pyramid::collect_overlaps(Labeling& labeling) {
    const Level& samples = levels_[0];
    const Links& inputs = wiring_.levels[1].inputs;
    visit_.clear(wiring_.levels[1].layer.size());
    samples.labeled.for_each([&](int block) { wiring_.levels[0].parents.mark(block, visit_); });
    labeling.overlaps.clear();
    visit_.for_each([&](int block) {
        if (inputs.common(block, samples.label_of) == mixed) {
            kernels_->overlaps(inputs.of(block), samples.labels, tap_labels_.data(),
                               labeling.overlaps);
        }
    });
    for (Overlap& overlap : labeling.overlaps) {
        overlap.b = overlap.b == ground_mark ? labeling.ground : overlap.b;
    }
}

void Pyramid::label(const RegionOptions& options, bool gray, Labeling& labeling) {
    const FilterSettings settings{static_cast<float>(1 / square(options.d_max1)),
                                  static_cast<float>(square(options.d_max1)),
                                  static_cast<float>(options.c_min),
                                  options.i_num,
                                  gray,
                                  opponent(background_)};
    const int top = static_cast<int>(levels_.size()) - 1;
    for (int n = 1; n <= top; ++n) {
        filter(n, settings);
    }
    labels_ = 0;
    for (int n = top; n >= lowest_dense_; --n) {
        for (int block = 0; block < wiring_.levels[n].layer.size(); ++block) {
            label_block(n, block, settings);
        }
    }
    labeling.ground = mark_ground(lowest_dense_);
    for (int n = lowest_dense_ - 1; n >= 0; --n) {
        label_sparsely(n, settings);
    }
    collect_pieces(labeling);
    collect_overlaps(labeling);
}

void Pyramid::add_ground(Labeling& labeling) {
    const Layer& layer = wiring_.levels[0].layer;
    visit_.clear(layer.size());
    visit_.insert_all(layer.size());
    visit_.erase(levels_[0].labeled);
    visit_.for_each([&](int block) {
        labeling.pieces.push_back({block, layer.blocks[block].lanes, labeling.ground});
    });
}

}  // namespace looknext::perception
