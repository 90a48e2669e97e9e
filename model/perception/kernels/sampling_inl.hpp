// Part of kernels.cpp, once for each target: from pixels to samples (chapter 4).

template <int Shift>
HWY_INLINE Ints byte_of(Ints pixels) {
    return hn::And(hn::ShiftRight<Shift>(pixels), hn::Set(di, 255));
}

HWY_INLINE Floats channel(Ints bytes) {
    return hn::ConvertTo(df, bytes) * all(1.0F / 255);
}

HWY_INLINE Colors channels(Ints pixels) {
    return {
        {channel(byte_of<16>(pixels)), channel(byte_of<8>(pixels)), channel(byte_of<0>(pixels))}};
}

// Eq. 4.3-4.5. Near black the hue means nothing, and RG = BY = 0.5.
HWY_INLINE Colors opponent(const Colors& rgb) {
    const Floats r = rgb.c[0];
    const Floats g = rgb.c[1];
    const Floats b = rgb.c[2];
    const Floats most = hn::Max(hn::Max(r, g), b);
    const Floats scale = hn::IfThenZeroElse(most < all(0.1F), all(0.5F) / hn::Max(most, all(0.1F)));
    return {{rounded((r - g) * scale + all(0.5F)), rounded((b - hn::Min(r, g)) * scale + all(0.5F)),
             rounded((r + g + b) * all(1.0F / 3))}};
}

Triple opponent_of(Pixel pixel) {
    const Colors color = opponent(channels(hn::Set(di, static_cast<std::int32_t>(pixel))));
    return {hn::GetLane(color.c[0]), hn::GetLane(color.c[1]), hn::GetLane(color.c[2])};
}

HWY_INLINE Floats x_px(const Grid& grid, int block, int lane, const View& view) {
    return all(view.x_px) + hn::Load(df, grid.x.at(block) + lane) * all(view.pixels_per_degree);
}

HWY_INLINE Floats y_px(const Grid& grid, int block, int lane, const View& view) {
    return all(view.y_px) - hn::Load(df, grid.y.at(block) + lane) * all(view.pixels_per_degree);
}

// Of a cell at whole coordinates. Beyond the raster, it and its right and lower neighbours are in
// the border.
HWY_INLINE Ints index_of(const Raster& raster, Floats x, Floats y) {
    const Ints column =
        hn::ConvertTo(di, clamped(x, -Raster::border, static_cast<float>(raster.width)));
    const Ints row =
        hn::ConvertTo(di, clamped(y, -Raster::border, static_cast<float>(raster.height)));
    return row * hn::Set(di, raster.stride) + column +
           hn::Set(di, Raster::border * (raster.stride + 1));
}

HWY_INLINE const std::int32_t* cells_of(const Raster& raster) {
    return reinterpret_cast<const std::int32_t*>(raster.pixels.data());
}

Pixel sample_nearest(const Grid& grid, int block, const View& view, const Raster& raster,
                     ColorPlanes& colors) {
    Ints pixels[block_lanes / width];
    bool uniform = true;
    for (int n = 0; n < block_lanes / width; ++n) {
        const Ints index = index_of(raster, hn::Floor(x_px(grid, block, n * width, view)),
                                    hn::Floor(y_px(grid, block, n * width, view)));
        pixels[n] = hn::GatherIndex(di, cells_of(raster), index);
        uniform &= hn::AllTrue(di, pixels[n] == hn::Set(di, hn::GetLane(pixels[0])));
    }
    if (uniform) {
        return hn::GetLane(pixels[0]);
    }
    for (int n = 0; n < block_lanes / width; ++n) {
        store(opponent(channels(pixels[n])), colors, block, n * width);
    }
    return mixed;
}

// Two neighbouring cells come in one load.
HWY_INLINE void gather_pairs(const std::int32_t* cells, Ints index, Ints& left, Ints& right) {
#if HWY_TARGET == HWY_SCALAR || HWY_TARGET == HWY_EMU128
    left = hn::GatherIndex(di, cells, index);
    right = hn::GatherIndex(di, cells + 1, index);
#else
    constexpr hn::Repartition<std::int64_t, decltype(di)> pairs;
    const auto* base = reinterpret_cast<const std::int64_t*>(cells);
    const Ints bytes = hn::ShiftLeft<2>(index);
    const auto low = hn::PromoteTo(pairs, hn::LowerHalf(bytes));
    const auto high = hn::PromoteTo(pairs, hn::UpperHalf(hn::Half<decltype(di)>(), bytes));
    const Ints first = hn::BitCast(di, hn::GatherOffset(pairs, base, low));
    const Ints second = hn::BitCast(di, hn::GatherOffset(pairs, base, high));
    left = hn::ConcatEven(di, second, first);
    right = hn::ConcatOdd(di, second, first);
#endif
}

// The four cells that a patch may cover, in reading order, and the share of it that lies in the
// right and in the lower ones.
struct Corners {
    Ints cells[4];
    Floats right;
    Floats lower;
};

template <int Shift>
HWY_INLINE Floats mean_of(const Corners& corners, Ints& rightwards, Ints& upwards) {
    const Ints a = byte_of<Shift>(corners.cells[0]);
    const Ints b = byte_of<Shift>(corners.cells[1]);
    const Ints c = byte_of<Shift>(corners.cells[2]);
    const Ints d = byte_of<Shift>(corners.cells[3]);
    rightwards += (b - c) + (d - a);
    upwards += (b - c) - (d - a);
    const Floats top = channel(a) + (channel(b) - channel(a)) * corners.right;
    const Floats bottom = channel(c) + (channel(d) - channel(c)) * corners.right;
    return top + (bottom - top) * corners.lower;
}

Pixel sample_patches(const Grid& grid, int block, const View& view, const Raster& raster, int level,
                     float side_px, Patches& patches) {
    const auto cell_px = static_cast<float>(1 << level);
    const Floats sharpness = all(std::max(1.0F, cell_px / side_px));
    Corners corners[block_lanes / width];
    Ints differences = hn::Zero(di);
    for (int n = 0; n < block_lanes / width; ++n) {
        const Floats x = x_px(grid, block, n * width, view) * all(1 / cell_px) - all(0.5F);
        const Floats y = y_px(grid, block, n * width, view) * all(1 / cell_px) - all(0.5F);
        const Ints index = index_of(raster, hn::Floor(x), hn::Floor(y));
        Ints* cells = corners[n].cells;
        gather_pairs(cells_of(raster), index, cells[0], cells[1]);
        gather_pairs(cells_of(raster) + raster.stride, index, cells[2], cells[3]);
        corners[n].right = clamped((x - hn::Floor(x) - all(0.5F)) * sharpness + all(0.5F), 0, 1);
        corners[n].lower = clamped((y - hn::Floor(y) - all(0.5F)) * sharpness + all(0.5F), 0, 1);
        const Ints first = hn::Set(di, hn::GetLane(corners[0].cells[0]));
        differences |=
            (cells[0] ^ first) | (cells[1] ^ first) | (cells[2] ^ first) | (cells[3] ^ first);
    }
    if (hn::AllTrue(di, differences == hn::Zero(di))) {
        return hn::GetLane(corners[0].cells[0]);
    }
    for (int n = 0, lane = 0; lane < block_lanes; ++n, lane += width) {
        Ints rightwards = hn::Zero(di);
        Ints upwards = hn::Zero(di);
        hn::Store(mean_of<16>(corners[n], rightwards, upwards), df, &patches.rgb[0][lane]);
        hn::Store(mean_of<8>(corners[n], rightwards, upwards), df, &patches.rgb[1][lane]);
        hn::Store(mean_of<0>(corners[n], rightwards, upwards), df, &patches.rgb[2][lane]);
        hn::Store(hn::ShiftLeft<16>(rightwards) | (upwards & hn::Set(di, 0xffff)), di,
                  &patches.gradient[lane]);
    }
    return mixed;
}

void convert(const Patches& patches, int block, ColorPlanes& colors) {
    for (int lane = 0; lane < block_lanes; lane += width) {
        store(opponent(load(patches, lane)), colors, block, lane);
    }
}

LaneSet standing_out(const Patches& patches, const Triple& ground_rgb, float threshold) {
    LaneSet lanes = 0;
    for (int lane = 0; lane < block_lanes; lane += width) {
        const Floats contrast =
            squared_distance(load(patches, lane), all(ground_rgb)) * all(1.0F / 3);
        lanes |= lanes_of(df, contrast > all(threshold), lane);
    }
    return lanes;
}
