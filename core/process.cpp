#include "core/process.hpp"

#include <spawn.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <csignal>
#include <system_error>
#include <utility>

namespace looknext {
namespace {

std::string content_of(std::FILE* file) {
    std::fseek(file, 0, SEEK_END);
    std::string content(std::ftell(file), '\0');
    std::rewind(file);
    content.resize(std::fread(content.data(), 1, content.size(), file));
    return content;
}

}  // namespace

// Output goes to files, so the program never blocks on it. Input is a socket, which unlike a pipe
// can report a closed end without SIGPIPE.
Process::Process(const std::vector<std::string>& arguments) {
    std::array<int, 2> ends{};
    if (!output_ || !errors_ ||
        socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0) {
        throw std::system_error(errno, std::generic_category(), "cannot start " + arguments.at(0));
    }
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, ends[0], STDIN_FILENO);
    posix_spawn_file_actions_adddup2(&actions, fileno(output_.get()), STDOUT_FILENO);
    posix_spawn_file_actions_adddup2(&actions, fileno(errors_.get()), STDERR_FILENO);
    std::vector<char*> words;
    for (const std::string& argument : arguments) {
        words.push_back(const_cast<char*>(argument.c_str()));
    }
    words.push_back(nullptr);
    const int error = posix_spawnp(&id_, words[0], &actions, nullptr, words.data(), environ);
    posix_spawn_file_actions_destroy(&actions);
    close(ends[0]);
    if (error != 0) {
        close(ends[1]);
        throw std::system_error(error, std::generic_category(),
                                "cannot start " + arguments[0] + " (is it installed?)");
    }
    input_ = ends[1];
}

Process::~Process() {
    if (id_ != 0) {
        kill(id_, SIGTERM);
        wait();
    }
}

bool Process::write(std::string_view bytes) const {
    while (!bytes.empty()) {
        const ssize_t sent = send(input_, bytes.data(), bytes.size(), MSG_NOSIGNAL);
        if (sent >= 0) {
            bytes.remove_prefix(sent);
        } else if (errno != EINTR) {
            return false;
        }
    }
    return true;
}

ProcessResult Process::wait() {
    close(std::exchange(input_, -1));
    int status = 0;
    while (waitpid(id_, &status, 0) < 0 && errno == EINTR) {
    }
    id_ = 0;
    return {WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status),
            content_of(output_.get()), content_of(errors_.get())};
}

ProcessResult run_process(const std::vector<std::string>& arguments, std::string_view input) {
    Process process(arguments);
    process.write(input);
    return process.wait();
}

}  // namespace looknext
