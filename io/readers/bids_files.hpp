#pragma once

#include "core/json.hpp"
#include "io/import/context.hpp"

namespace looknext {

/// The JSON files that describe a BIDS data file. By BIDS's inheritance they may lie in any folder
/// above it, under a name with fewer entities; the nearest that has a key gives its value.
class Sidecar {
public:
    Sidecar(const std::filesystem::path& data_file, std::string_view suffix,
            ImportContext& context);

    /// The nearest file that has the key.
    std::optional<JsonObject> giving(const std::string& key) const;
    double number(const std::string& key) const { return required(key).number(key); }
    /// Empty if the key is absent.
    std::string text(const std::string& key) const;
    std::vector<std::string> columns() const;
    /// The "Units" of a column, in lower case, or empty.
    std::string unit_of(const std::string& column) const;

private:
    JsonObject required(const std::string& key) const;

    std::string name_;
    std::vector<std::pair<std::string, Json>> nearest_first_;
};

/// Its name ends in _physio.tsv.gz, or someone has unpacked it.
bool is_bids_physio(const std::filesystem::path& file);

/// The value of an entity in a file's name: "01" for `sub` in sub-01_task-search_physio.tsv.gz.
std::string bids_entity(const std::filesystem::path& file, std::string_view key);

/// The events.tsv of a recording, if there is one. Its name may lack the recording's entity.
std::optional<std::filesystem::path> bids_task_events(const std::filesystem::path& physio);

/// The eye-tracking files at or below `path`, one for each run: that of the chosen eye.
std::vector<std::filesystem::path> bids_recordings(const std::filesystem::path& path,
                                                   ImportContext& context);

}  // namespace looknext
