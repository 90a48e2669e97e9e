#pragma once

#include <functional>

#include "io/recording/recording.hpp"

namespace looknext {

/// Gives the trials of an ASC file what its messages say: their variables and their display.
class AscMessages {
public:
    /// `frame` is asked once the file has had its say about the screen.
    AscMessages(std::filesystem::path file, ImportContext& context, Recording& recording,
                std::function<GazeFrame()> frame);
    AscMessages(const AscMessages&) = delete;
    AscMessages& operator=(const AscMessages&) = delete;

    /// Sends it on to the recording.
    void add(double time_ms, std::string_view text, std::size_t line);

private:
    bool is_ours(std::string_view text) const;
    void describe(RecordedTrial& trial, std::vector<Message> messages);
    std::shared_ptr<const Scene> scene_of(const std::vector<Message>& messages, double zero_ms,
                                          bool zero_is_onset);

    std::filesystem::path file_;
    ImportContext& context_;
    Recording& recording_;
    std::function<GazeFrame()> frame_;
    /// Of TRIAL_VAR_LABELS: the names of the values in each TRIAL_VAR_DATA.
    std::vector<std::string> labels_;
};

}  // namespace looknext
