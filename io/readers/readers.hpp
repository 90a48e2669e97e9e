#pragma once

#include <nlohmann/json_fwd.hpp>

#include "io/import/context.hpp"

/// Each reader streams one file's trials into the context.
namespace looknext {

void read_asc(const std::filesystem::path& file, ImportContext& context);
/// The same where `file` is a conversion of the user's `recording`.
void read_asc_as(const std::filesystem::path& file, const std::filesystem::path& recording,
                 ImportContext& context);
/// Through edf2asc.
void read_edf(const std::filesystem::path& file, ImportContext& context);
/// Tables of first saccades, visited items, events or samples, whichever program wrote them.
void read_gaze_table(const std::filesystem::path& file, ImportContext& context);
void read_tobii(const std::filesystem::path& file, ImportContext& context);
/// A data set's folder, a folder within it, or one of its `_physio.tsv.gz` files.
void read_bids(const std::filesystem::path& path, ImportContext& context);
void read_smi(const std::filesystem::path& file, ImportContext& context);
void read_coco_search(const std::filesystem::path& file, ImportContext& context);
void read_visions(const std::filesystem::path& file, ImportContext& context);

/// A user's JSON file, decoded as any other text. Its faults name the file.
nlohmann::json read_json(const std::filesystem::path& file);

struct ImportFormat {
    std::string_view name;  ///< for --format
    std::string_view title;
    void (*read)(const std::filesystem::path&, ImportContext&);
};

/// The format that the options name, or else the one that the file's content shows.
const ImportFormat& format_of(const std::filesystem::path& file, const ImportOptions& options);

}  // namespace looknext
