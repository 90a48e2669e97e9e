#include <system_error>

#include "core/files.hpp"
#include "core/process.hpp"
#include "core/text.hpp"
#include "io/readers/readers.hpp"
#include "io/tables/text_input.hpp"

namespace looknext {

// The converter writes beside its input, and some of its versions end with a status other than 0.
void read_edf(const std::filesystem::path& file, ImportContext& context) {
    const TemporaryFolder folder;
    std::filesystem::copy_file(file, folder.path() / "recording.edf");
    ProcessResult result;
    try {
        result = run_process({"edf2asc", folder.path() / "recording.edf"});
    } catch (const std::system_error&) {
        throw InputError(
            "{}: a binary EDF file needs edf2asc, of SR Research's Developers Kit, on the PATH; or "
            "convert it to ASC elsewhere",
            file.string());
    }
    const std::string said = result.output + result.errors;
    if (!exists(folder.path() / "recording.asc") ||
        (result.status != 0 && !lower_case(said).contains("success"))) {
        throw InputError("{}: edf2asc could not convert it: {}", file.string(),
                         excerpt(split(trim(said), '\n').back()));
    }
    read_asc_as(folder.path() / "recording.asc", file, context);
}

}  // namespace looknext
