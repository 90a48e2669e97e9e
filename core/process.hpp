#pragma once

#include <cstdio>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

namespace looknext {

struct ProcessResult {
    int status = 0;  ///< the exit status, or 128 plus the signal that ended it
    std::string output;
    std::string errors;
};

/// Another program, found on the PATH and started without a shell, so arguments stay text.
class Process {
public:
    explicit Process(const std::vector<std::string>& arguments);
    /// Ends the program if wait() was not called.
    ~Process();
    Process(const Process&) = delete;
    Process& operator=(const Process&) = delete;

    int id() const { return id_; }
    /// Sends bytes to its standard input; false once it has stopped reading.
    bool write(std::string_view bytes) const;
    /// Closes its input and waits for its end.
    ProcessResult wait();

private:
    using File = std::unique_ptr<std::FILE, int (*)(std::FILE*)>;
    File output_{std::tmpfile(), std::fclose};
    File errors_{std::tmpfile(), std::fclose};
    int input_ = -1;
    int id_ = 0;
};

ProcessResult run_process(const std::vector<std::string>& arguments, std::string_view input = {});

}  // namespace looknext
