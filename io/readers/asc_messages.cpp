#include "io/readers/asc_messages.hpp"

#include <functional>

#include "io/readers/asc_words.hpp"
#include "io/readers/shown_screen.hpp"
#include "io/recording/markers.hpp"
#include "io/tables/exact_text.hpp"

namespace looknext {
namespace {

/// What follows the `!V` of a message for Data Viewer.
std::optional<std::string_view> viewer_command(std::string_view text) {
    return after_marker(text, "!V ");
}

/// "NAME VALUE", of Data Viewer or of OpenSesame.
std::optional<std::string_view> assignment_in(std::string_view text) {
    return text.starts_with("var ") ? trim(text.substr(4))
                                    : after_marker(viewer_command(text).value_or(""), "TRIAL_VAR ");
}

std::vector<std::string> words_of(std::string_view text) {
    std::vector<std::string> all;
    for (AscWords words(text); !words.rest().empty();) {
        all.emplace_back(words.next());
    }
    return all;
}

}  // namespace

AscMessages::AscMessages(std::filesystem::path file, ImportContext& context, Recording& recording,
                         std::function<GazeFrame()> frame)
    : file_(std::move(file)), context_(context), recording_(recording), frame_(std::move(frame)) {
    recording.knows_message = [this](std::string_view text) { return is_ours(text); };
    recording.describe = std::bind_front(&AscMessages::describe, this);
}

bool AscMessages::is_ours(std::string_view text) const {
    const std::string_view word = AscWords(text).next();
    return viewer_command(text) || assignment_in(text) ||
           (context_.source.is_export &&
            (word == "task_rule" || word == "go_signal" || word == "item_removed"));
}

void AscMessages::add(double time_ms, std::string_view text, std::size_t line) {
    const std::string_view command = viewer_command(text).value_or(text);
    if (const auto names = after_marker(command, "TRIAL_VAR_LABELS")) {
        labels_ = words_of(*names);
    } else if (const auto data = after_marker(command, "TRIAL_VAR_DATA")) {
        const std::vector<std::string> values = words_of(*data);
        if (values.size() != labels_.size()) {
            context_.drop("TRIAL_VAR_DATA messages that do not fit TRIAL_VAR_LABELS",
                          fmt::format("{}:{}: TRIAL_VAR_DATA has {} for {} of TRIAL_VAR_LABELS",
                                      file_.string(), line, count_of(values.size(), "value"),
                                      count_of(labels_.size(), "name")));
            return;
        }
        for (std::size_t i = 0; i < values.size(); ++i) {
            recording_.add_message(time_ms,
                                   fmt::format("!V TRIAL_VAR {} {}", labels_[i], values[i]), line);
        }
    } else {
        recording_.add_message(time_ms, text, line);
    }
}

void AscMessages::describe(RecordedTrial& trial, std::vector<Message> messages) {
    const ImportOptions& options = context_.options;
    const bool is_given_elsewhere = options.experiment || !options.item_table.empty();
    std::erase_if(messages, [&](const Message& message) {
        const auto assignment = assignment_in(message.text);
        if (AscWords words(assignment.value_or("")); !words.rest().empty()) {
            const std::string_view name = words.next();
            trial.variables.set(name, context_.source.is_export ? from_exact_text(words.rest())
                                      : words.rest() == "NA"    ? ""
                                                                : std::string(words.rest()));
        } else if (const auto command = viewer_command(message.text);
                   command && is_given_elsewhere && !context_.source.is_export) {
            count_passed_message(AscWords(*command).next(), context_);
        }
        return assignment || is_given_elsewhere;
    });
    if (!messages.empty()) {
        trial.shown = [this, drawn = std::move(messages)](double zero_ms, bool zero_is_onset) {
            return scene_of(drawn, zero_ms, zero_is_onset);
        };
    }
}

std::shared_ptr<const Scene> AscMessages::scene_of(const std::vector<Message>& messages,
                                                   double zero_ms, bool zero_is_onset) {
    ShownScreen shown(context_, file_, frame_());
    for (const auto& [time_ms, text] : messages) {
        if (const auto command = viewer_command(text)) {
            shown.draw(*command, zero_is_onset ? time_ms - zero_ms : missing);
        }
    }
    for (const auto& [time_ms, text] : messages) {
        if (const auto task = after_marker(text, "task_rule")) {
            shown.set_task(*task);
        } else if (after_marker(text, "go_signal")) {
            shown.give_go_signal(time_ms - zero_ms);
        } else if (const auto number = after_marker(text, "item_removed")) {
            shown.remove_area(*number, time_ms - zero_ms);
        }
    }
    return shown.scene();
}

}  // namespace looknext
