#pragma once

#include <vector>

#include "model/perception/kernels/kernels.hpp"
#include "model/perception/regions.hpp"

namespace looknext::perception {

/// Samples by label, before merging.
struct Labeling {
    std::vector<Tally> tallies;  ///< by label
    /// In order of their blocks. Blocks that are all background and all `ground` are left out.
    std::vector<Piece> pieces;
    std::vector<Overlap> overlaps;  ///< a pair may come more than once
    Label ground = 0;               ///< the commonest label of the background, if any
};

/// One thread's filter responses and labels (Sec. 5.2.2 and 5.2.3).
///
/// Most blocks of a lab display hold the background and one label. The planes keep these from one
/// fixation to the next, so only the other blocks are computed, and later put back. The result is
/// that of computing them all.
class Pyramid {
public:
    explicit Pyramid(const Wiring& wiring);

    /// Sets the samples: `sample(block, colors)` is called for the blocks of the survey, and either
    /// returns their one colour, or writes them and returns `mixed`.
    template <class Sample>
    void load(const Survey& survey, Pixel background, const Sample& sample) {
        begin(background);
        Level& samples = levels_[0];
        visit_ = survey.blocks;
        recolor(samples, [&](int block) { return sample(block, samples.colors); });
    }

    void label(const RegionOptions& options, bool gray, Labeling& labeling);
    /// Adds the pieces that label() left out.
    void add_ground(Labeling& labeling);

    const ColorPlanes& sample_colors() const { return levels_[0].colors; }

private:
    struct Level {
        ColorPlanes colors;
        Plane<Label> labels;
        std::vector<Pixel> color_of;  ///< by block, or `mixed`
        std::vector<Label> label_of;
        BlockSet colored;  ///< the blocks that are not all background
        BlockSet labeled;  ///< those that are not all background with the ground's label
    };

    // Computes the blocks in `visit_`, and returns all others to the background.
    template <class Compute>
    void recolor(Level& level, const Compute& compute) {
        level.colored.erase(visit_);
        level.colored.for_each([&](int block) { set_color(level, block, background_); });
        level.colored.clear(level.color_of.size());
        visit_.for_each([&](int block) {
            set_color(level, block, compute(block));
            level.colored.insert(block, static_cast<int>(level.color_of[block] != background_));
        });
    }
    void set_color(Level& level, int block, Pixel color) {
        if (color != mixed && color != level.color_of[block]) {
            fill(level, block, color);
        }
        level.color_of[block] = color;
    }

    void begin(Pixel background);
    const Triple& opponent(Pixel pixel);
    void fill(Level& level, int block, Pixel color);
    void filter(int n, const FilterSettings& settings);
    void label_block(int n, int block, const FilterSettings& settings);
    Label mark_ground(int n);
    void label_sparsely(int n, const FilterSettings& settings);
    void collect_pieces(Labeling& labeling);
    void collect_overlaps(Labeling& labeling);

    const Wiring& wiring_;
    const Kernels* kernels_ = nullptr;
    std::vector<Level> levels_;
    int lowest_dense_ = 0;  ///< this layer and those above it are labelled in full
    Pixel background_ = mixed;
    Label labels_ = 0;
    BlockSet visit_;
    std::vector<Lanes<float>> taps_;
    std::vector<Lanes<Label>> tap_labels_;
    std::pair<Pixel, Triple> last_converted_{mixed, {}};
};

}  // namespace looknext::perception
