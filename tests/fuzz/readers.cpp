// A libFuzzer target for every reader of users' files. tests/fuzz/run builds and runs it.
//
// The first byte of an input chooses the options. The rest is split at form feeds into the file to
// import and, by their number, its companions. Any exception but an InputError is a finding.

#include "io/readers/readers.hpp"

#include <fstream>

#include "core/error.hpp"
#include "core/text.hpp"
#include "io/import/trial_intake.hpp"
#include "io/tables/user_table.hpp"
#include "stimuli/exif.hpp"
#include "tests/support/paths.hpp"

namespace looknext {
namespace {

namespace fs = std::filesystem;

const test::ScratchFolder folder;

fs::path put(std::string_view name, std::string_view content) {
    std::ofstream(folder / name, std::ios::binary) << content;
    return folder / name;
}

ImportOptions options_from(unsigned choice, const std::vector<std::string>& parts) {
    const auto has = [&](unsigned bit) { return (choice >> bit & 1U) != 0; };
    ImportOptions options{.geometry = {.pixels_per_degree = 32}};
    if (has(0)) {
        options.geometry.pixels = {1024, 768};
    }
    if (has(1)) {
        options.trial_start = "go";
        options.onset = "show";
    }
    if (has(2)) {
        options.eye = Eye::right;
        options.min_fixation_ms = 50;
    }
    if (has(3)) {
        options.mappings = {{"x_px", "a"}, {"side", "b"}};
        options.filters = {{"b", "1", true}};
    }
    if (has(4)) {
        options.detect_events = true;
    }
    if (has(7)) {
        options.axes = {has(5) ? Axes::Unit::share : Axes::Unit::deg, Axes::Origin::bottom_left};
        options.onset_delay = has(6) ? "soa" : "-100";
        options.message_patterns = {"go {soa}_{}"};
    }
    options.files = {put("recording", parts[0])};
    fs::remove(folder / "trials_properties.json");
    if (parts.size() == 2) {
        put("list.vcl", parts[1]);
        put("trials_properties.json", parts[1]);
    } else if (parts.size() == 3) {
        options.logs = {put("log.csv", parts[1])};
        options.item_table = put("items.csv", parts[2]);
    } else if (parts.size() == 6) {
        options.files = {put("sub-1_physio.tsv.gz", parts[0])};
        std::size_t part = 0;
        for (const char* name :
             {"sub-1_physio.json", "sub-1_physioevents.tsv.gz", "sub-1_physioevents.json",
              "sub-1_events.tsv", "sub-1_events.json"}) {
            put(name, parts[++part]);
        }
    }
    return options;
}

void read(unsigned choice, std::string_view text) {
    put("dataset_description.json", "{}");
    const ImportOptions options = options_from(choice, split(text, '\f'));
    const fs::path& file = options.files[0];
    if (choice == 'T') {
        exif_orientation(text);
        read_table(file);
        return;
    }
    std::optional<TrialIntake> intake;
    ImportContext context(options, [&](RecordedTrial&& trial) { intake->complete(trial); });
    intake.emplace(context);
    intake->read(file, format_of(file, options).read);
    intake->check_options();
}

}  // namespace
}  // namespace looknext

extern "C" int LLVMFuzzerTestOneInput(const char* data, std::size_t size) {
    const std::string_view input(data, size);
    // Those would go to xlsx2csv and edf2asc, which are not ours to test.
    if (!input.empty() && !input.contains("PK\3\4") && !input.contains("SR_RESEARCH")) {
        try {
            looknext::read(static_cast<unsigned char>(input[0]), input.substr(1));
        } catch (const looknext::InputError&) {
        }
    }
    return 0;
}
