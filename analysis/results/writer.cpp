#include "analysis/results/writer.hpp"

#include <cerrno>
#include <fstream>
#include <unordered_set>

#include "analysis/results/run_json.hpp"
#include "core/error.hpp"
#include "core/files.hpp"
#include "core/random.hpp"

namespace looknext {
namespace fs = std::filesystem;
namespace {

class GrowingFile {
public:
    explicit GrowingFile(fs::path file) : file_(std::move(file)) {
        stream_.rdbuf()->pubsetbuf(buffer_.data(), std::ssize(buffer_));
        stream_.open(file_, std::ios::binary);
        check();
    }
    void append(std::string_view bytes) {
        stream_.write(bytes.data(), std::ssize(bytes));
        check();
    }
    void close() {
        stream_.close();
        check();
    }

private:
    void check() const {
        if (!stream_) {
            throw std::system_error(errno, std::generic_category(),
                                    "cannot write " + file_.string());
        }
    }

    fs::path file_;
    std::vector<char> buffer_ = std::vector<char>(1 << 18);
    std::ofstream stream_;
};

}  // namespace

struct ResultsWriter::Tables {
    explicit Tables(fs::path path) : folder(std::move(path)) {}

    fs::path folder;
    FolderLock lock{folder};
    GrowingFile scenes{folder / "scenes.jsonl"};
    GrowingFile trials{folder / "trials.csv"};
    GrowingFile fixations{folder / "fixations.csv"};
    GrowingFile saccades{folder / "saccades.csv"};
    GrowingFile items{folder / "items.csv"};
    std::unordered_set<std::uint64_t> stored_scenes;
};

ResultsWriter::ResultsWriter(const fs::path& folder, const RunInfo& info) {
    for (const std::string& factor : info.factors) {
        if (is_reserved_column(factor)) {
            throw InputError("factor '{}': the results use this name themselves; choose another",
                             factor);
        }
    }
    if (fs::exists(folder / "run.json")) {
        throw InputError("{}: holds finished results already", folder.string());
    }
    fs::create_directories(folder);
    tables_ = std::make_unique<Tables>(folder);
    append(table_headers(info));
}

ResultsWriter::~ResultsWriter() = default;

void ResultsWriter::append(const TrialRows& rows) {
    if (!rows.scene_id.empty() && tables_->stored_scenes.insert(hash_text(rows.scene_id)).second) {
        tables_->scenes.append(rows.scene);
    }
    tables_->fixations.append(rows.fixations);
    tables_->saccades.append(rows.saccades);
    tables_->items.append(rows.items);
    tables_->trials.append(rows.trial);
}

void ResultsWriter::finish(const RunInfo& info) {
    for (GrowingFile* file : {&tables_->scenes, &tables_->trials, &tables_->fixations,
                              &tables_->saccades, &tables_->items}) {
        file->close();
    }
    write_file(tables_->folder / "run.json", run_info_to_json(info));
    tables_.reset();
}

}  // namespace looknext
