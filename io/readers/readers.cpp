#include "io/readers/readers.hpp"

#include <algorithm>
#include <array>

#include "core/json.hpp"
#include "core/text.hpp"
#include "io/readers/asc_words.hpp"
#include "io/readers/bids_files.hpp"
#include "io/readers/gaze_table.hpp"

namespace looknext {
namespace fs = std::filesystem;
namespace {

constexpr std::array<ImportFormat, 12> formats{{
    {"asc", "EyeLink ASC", read_asc},
    {"edf", "EyeLink EDF", read_edf},
    {"dataviewer", "Data Viewer report", read_gaze_table},
    {"tobii", "Tobii Pro Lab export", read_tobii},
    {"bids", "BIDS eye tracking", read_bids},
    {"gazepoint", "Gazepoint export", read_gaze_table},
    {"pupil", "Pupil Labs export", read_gaze_table},
    {"imotions", "iMotions table", read_gaze_table},
    {"smi", "SMI events", read_smi},
    {"coco", "COCO-Search18 scanpaths", read_coco_search},
    {"visions", "ViSioNS scanpaths", read_visions},
    {"table", "table", read_gaze_table},
}};

bool has_asc_line(std::string_view text) {
    return std::ranges::any_of(split(text, '\n'), [](std::string_view line) {
        const std::size_t blank = line.find_first_of(" \t");
        const std::string_view keyword = line.substr(0, blank);
        const std::string_view rest = trim(line.substr(keyword.size()));
        return keyword == "EFIX" || line.starts_with("** CONVERTED FROM") ||
               ((keyword == "MSG" || keyword == "START") &&
                parse_number(rest.substr(0, rest.find_first_of(" \t"))));
    });
}

/// As `edf2asc -s` writes them, with no header above.
bool has_bare_samples(std::string_view text) {
    const std::vector<std::string> lines = split(text.substr(0, 1024), '\n');
    return is_whole_asc_sample(lines[0]) && lines[0].contains("\t ");
}

std::string_view recognize(const fs::path& file, const ImportOptions& options) {
    if (fs::is_directory(file) || is_bids_physio(file)) {
        return "bids";
    }
    TextInput input(file, options.encoding);
    const std::string_view start = input.peek(std::size_t{1} << 16);
    if (start.starts_with("SR_RESEARCH")) {
        return "edf";
    }
    if (trim(start).starts_with('{')) {
        return "visions";
    }
    if (lower_case(file.extension().string()) == ".json" ||
        (trim(start).starts_with('[') && trim(trim(start).substr(1)).starts_with('{'))) {
        return "coco";
    }
    if (has_asc_line(start) || has_bare_samples(start)) {
        return "asc";
    }
    const std::string words = lower_case(
        start.starts_with("PK\3\4") ? join(open_rows(file, options).columns(), ",") : start);
    constexpr std::array<std::pair<std::string_view, std::string_view>, 12> signs{
        {{"table header for ", "smi"},
         {"current_fix_", "dataviewer"},
         {"current_sac_", "dataviewer"},
         {"current_msg_", "dataviewer"},
         {"recording timestamp", "tobii"},
         {"eye movement type", "tobii"},
         {"fpogx", "gazepoint"},
         {"bpogx", "gazepoint"},
         {"norm_pos_x", "pupil"},
         {"timestamp [ns]", "pupil"},
         {"respondent name", "imotions"},
         {"", "table"}}};
    return std::ranges::find_if(signs, [&](const auto& sign) { return words.contains(sign.first); })
        ->second;
}

}  // namespace

Json read_json(const fs::path& file) {
    constexpr std::size_t max_bytes = std::size_t{256} << 20;
    TextInput input(file);
    const std::string_view text = input.peek(max_bytes + 1);
    if (text.size() > max_bytes) {
        throw InputError("{}: above the limit of {} MB for JSON", input.name(), max_bytes >> 20);
    }
    try {
        return parse_json(text);
    } catch (const InputError& error) {
        throw InputError("{}: {}", input.name(), error.what());
    }
}

const ImportFormat& format_of(const fs::path& file, const ImportOptions& options) {
    if (!fs::is_regular_file(file) && !fs::is_directory(file)) {
        throw InputError("{}: {}", file.string(),
                         fs::exists(file) ? "not an ordinary file" : "no such file");
    }
    const std::string name =
        options.format.empty() ? std::string(recognize(file, options)) : lower_case(options.format);
    std::vector<std::string> names;
    for (const ImportFormat& format : formats) {
        if (format.name == name) {
            return format;
        }
        names.emplace_back(format.name);
    }
    throw InputError("--format {}: {}", name, suggestion(name, names));
}

}  // namespace looknext
