// Part of kernels.cpp, once for each target: filters, labels and overlaps (Sec. 5.2). With `Gray`,
// RG and BY are 0.5 everywhere and are left out, which changes no result.

// Lays out each tap's weight and colour, and returns the end of them. `total` is the sum of p_w.
template <bool Gray>
HWY_INLINE float* read_inputs(const Wiring::Level& level, int block, int lane,
                              const ColorPlanes& below, float* taps, Floats& total) {
    const Lanes<float>* weights = &level.weights[level.first_weight[block]];
    const float* const rg = below[0].at(0);
    const float* const by = below[1].at(0);
    const float* const bw = below[2].at(0);
    for (const Window& window : level.inputs.of(block)) {
        const WindowReader<2> reader(window, lane);
        for (int tap = 0, count = window.taps; tap < count; ++tap, ++weights, taps += 4L * width) {
            const Floats weight = hn::Load(df, &(*weights)[lane]);
            const Floats intensity = reader.read(bw, tap);
            total += weight;
            hn::Store(hn::IfThenZeroElse(intensity == all(unconfident), weight), df, taps);
            hn::Store(intensity, df, taps + width);
            if constexpr (!Gray) {
                hn::Store(reader.read(rg, tap), df, taps + 2L * width);
                hn::Store(reader.read(by, tap), df, taps + 3L * width);
            }
        }
    }
    return taps;
}

// One step of Eq. 5.7, written as a shift of the mean. Returns whether any lane moved.
template <bool Gray, bool Reweighted>
HWY_INLINE bool shift_mean(const float* taps, const float* end, Floats per_d_max1_squared,
                           Colors& mean, Floats& support) {
    Colors shift = all(Triple{});
    support = all(0);
    for (; taps != end; taps += 4L * width) {
        Floats weight = hn::Load(df, taps);
        const Floats bw = hn::Load(df, taps + width) - mean.c[2];
        const Floats rg = Gray ? all(0) : hn::Load(df, taps + 2L * width) - mean.c[0];
        const Floats by = Gray ? all(0) : hn::Load(df, taps + 3L * width) - mean.c[1];
        if constexpr (Reweighted) {
            const Floats distance = Gray ? bw * bw : rg * rg + by * by + bw * bw;
            const Floats inlier = hn::Max(all(1) - distance * per_d_max1_squared, all(0));
            weight *= inlier * inlier;  // Eq. 5.6
        }
        support += weight;
        shift.c[2] += weight * bw;
        if constexpr (!Gray) {
            shift.c[0] += weight * rg;
            shift.c[1] += weight * by;
        }
    }
    const Floats per_support = hn::IfThenElseZero(support > all(0), all(1) / support);
    const Colors before = mean;
    mean.c[2] = rounded(mean.c[2] + shift.c[2] * per_support);
    if constexpr (!Gray) {
        mean.c[0] = rounded(mean.c[0] + shift.c[0] * per_support);
        mean.c[1] = rounded(mean.c[1] + shift.c[1] * per_support);
    }
    return !hn::AllTrue(df, squared_distance(mean, before) == all(0));
}

template <bool Gray>
HWY_INLINE LaneSet filter_block(const Wiring::Level& level, int block, const ColorPlanes& below,
                                const FilterSettings& settings, float* taps, ColorPlanes& colors) {
    const Floats scale = all(settings.per_d_max1_squared);
    LaneSet background = 0;
    for (int lane = 0; lane < block_lanes; lane += width) {
        Floats total = all(0);
        const float* end = read_inputs<Gray>(level, block, lane, below, taps, total);
        Colors mean = all(Gray ? Triple{0.5F, 0.5F, 0} : Triple{});
        Floats support;
        shift_mean<Gray, false>(taps, end, scale, mean, support);
        for (int pass = 0; pass < settings.i_num; ++pass) {
            if (!shift_mean<Gray, true>(taps, end, scale, mean, support)) {
                break;
            }
        }
        const auto confident = hn::And(support > all(0), support >= all(settings.c_min) * total);
        mean.c[2] = hn::IfThenElse(confident, mean.c[2], all(unconfident));  // Eq. 5.9
        store(mean, colors, block, lane);
        background |=
            lanes_of(df, squared_distance(mean, all(settings.background)) == all(0), lane);
    }
    return background;
}

LaneSet filter(const Wiring::Level& level, int block, const ColorPlanes& below,
               const FilterSettings& settings, Lanes<float>* scratch, ColorPlanes& colors) {
    auto* taps = reinterpret_cast<float*>(scratch);
    return settings.gray ? filter_block<true>(level, block, below, settings, taps, colors)
                         : filter_block<false>(level, block, below, settings, taps, colors);
}

// The nearest parent in colour wins, and of equals the first. Without confidence on one side the
// distance is too great; without it on both, the parent has no label to give.
template <bool Gray>
HWY_INLINE Words nearest_label(std::span<const Window> parents, const ColorPlanes& above,
                               const Label* labels_above, const Colors& own, int lane,
                               Floats best) {
    Words label = hn::Zero(du);
    for (const Window& window : parents) {
        const WindowReader<1> reader(window, lane);
        const Ints lengths = widened(window.lengths, lane);
        for (int tap = 0; tap < window.taps; ++tap) {
            const Floats bw = own.c[2] - reader.read(above[2].at(0), tap);
            Floats distance = bw * bw;
            if constexpr (!Gray) {
                const Floats rg = own.c[0] - reader.read(above[0].at(0), tap);
                const Floats by = own.c[1] - reader.read(above[1].at(0), tap);
                distance = rg * rg + by * by + distance;
            }
            const auto wins =
                hn::And(distance < best, hn::RebindMask(df, lengths > hn::Set(di, tap)));
            best = hn::IfThenElse(wins, distance, best);
            label = hn::IfThenElse(hn::RebindMask(du, wins), reader.read(labels_above, tap), label);
        }
    }
    return label;
}

Kernels::Inherited inherit(std::span<const Window> parents, const ColorPlanes& colors_above,
                           const Plane<Label>& labels_above, const ColorPlanes& colors, int block,
                           const FilterSettings& settings, Label* labels) {
    Kernels::Inherited result;
    const Floats limit = all(settings.d_max1_squared);
    const Label* above = labels_above.at(0);
    Label first = 0;
    for (int lane = 0; lane < block_lanes; lane += width) {
        const Colors own = load(colors, block, lane);
        const Words label =
            settings.gray ? nearest_label<true>(parents, colors_above, above, own, lane, limit)
                          : nearest_label<false>(parents, colors_above, above, own, lane, limit);
        hn::Store(label, du, labels + lane);
        first = lane == 0 ? hn::GetLane(label) : first;
        result.like_first |= lanes_of(du, label == hn::Set(du, first), lane);
        result.orphans |= lanes_of(du, label == hn::Zero(du), lane) &
                          lanes_of(df, own.c[2] > all(unconfident), lane);
    }
    return result;
}

void split(const ColorPlanes& planes, const Label* labels, int block, LaneSet lanes, Label ground,
           Tally* tallies, std::vector<Piece>& pieces) {
    for (lanes &= ~lanes_equal(labels, 0); lanes != 0;) {
        const Label held = labels[std::countr_zero(lanes)];
        const Label label = held == ground_mark ? ground : held;
        const LaneSet same = lanes & lanes_equal(labels, held);
        Colors sum = all(Triple{});
        for (int lane = 0; lane < block_lanes; lane += width) {
            const Colors color = load(planes, block, lane);
            const auto mask = mask_of(same, lane);
            sum.c[0] += hn::IfThenElseZero(mask, color.c[0]);
            sum.c[1] += hn::IfThenElseZero(mask, color.c[1]);
            sum.c[2] += hn::IfThenElseZero(mask, color.c[2]);
        }
        Tally& tally = tallies[label];
        tally.color[0] += hn::GetLane(hn::SumOfLanes(df, sum.c[0]));
        tally.color[1] += hn::GetLane(hn::SumOfLanes(df, sum.c[1]));
        tally.color[2] += hn::GetLane(hn::SumOfLanes(df, sum.c[2]));
        tally.samples += std::popcount(same);
        pieces.emplace_back() = {block, same, label};
        lanes &= ~same;
    }
}

// Row n of `lists` gets the nth smallest label among each filter's inputs, or 0. Returns the number
// of rows.
HWY_INLINE int list_labels(std::span<const Window> inputs, const Label* labels, Lanes<Label>* taps,
                           Lanes<Label>*& lists) {
    Lanes<Label> greatest;
    Lanes<Label>* end = taps;
    for (int lane = 0; lane < block_lanes; lane += width) {
        Words most = hn::Zero(du);
        end = taps;
        for (const Window& window : inputs) {
            const WindowReader<2> reader(window, lane);
            const Ints lengths = widened(window.lengths, lane);
            for (int tap = 0, count = window.taps; tap < count; ++tap, ++end) {
                const Words label = hn::IfThenElseZero(
                    hn::RebindMask(du, lengths > hn::Set(di, tap)), reader.read(labels, tap));
                hn::Store(label, du, &(*end)[lane]);
                most = hn::Max(most, label);
            }
        }
        hn::Store(most, du, &greatest[lane]);
    }
    lists = end;
    Lanes<Label> previous{};
    int rows = 0;
    for (bool more = true; more; ++rows) {
        more = false;
        for (int lane = 0; lane < block_lanes; lane += width) {
            // Labels that have been listed wrap around to large numbers.
            const Words floor = hn::Load(du, &previous[lane]) + hn::Set(du, 1);
            const Words most = hn::Load(du, &greatest[lane]);
            Words least = hn::Set(du, ~0U);
            for (const Lanes<Label>* tap = taps; tap != end; ++tap) {
                least = hn::Min(least, hn::Load(du, &(*tap)[lane]) - floor);
            }
            const auto done = hn::Load(du, &previous[lane]) == most;
            const Words next = hn::IfThenElse(done, most, least + floor);
            hn::Store(hn::IfThenZeroElse(done, next), du, &lists[rows][lane]);
            hn::Store(next, du, &previous[lane]);
            more |= !hn::AllTrue(du, next == most);
        }
    }
    return rows;
}

void overlaps(std::span<const Window> inputs, const Plane<Label>& labels, Lanes<Label>* scratch,
              std::vector<Overlap>& found) {
    Lanes<Label>* lists = nullptr;
    const int rows = list_labels(inputs, labels.at(0), scratch, lists);
    for (int second = 1; second < rows; ++second) {
        const LaneSet listed = ~lanes_equal(lists[second].data(), 0) & ((1U << block_lanes) - 1);
        for (int first = 0; first < second; ++first) {
            for (LaneSet lanes = listed; lanes != 0;) {
                const Label a = lists[first][std::countr_zero(lanes)];
                const Label b = lists[second][std::countr_zero(lanes)];
                const LaneSet same =
                    lanes_equal(lists[first].data(), a) & lanes_equal(lists[second].data(), b);
                found.emplace_back() = {a, b, std::popcount(same)};
                lanes &= ~same;
            }
        }
    }
}
