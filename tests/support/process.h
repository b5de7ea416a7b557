#pragma once

#include <chrono>
#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

// Real programs for tests. Whatever goes wrong throws std::runtime_error, with all that the program printed.
namespace rubble {

/// Far longer than anything should take, so that a loaded machine passes.
inline constexpr std::chrono::seconds test_patience{120};

/// A new, empty folder that is removed with all that it holds.
class TemporaryFolder {
public:
    TemporaryFolder();
    TemporaryFolder(const TemporaryFolder&) = delete;
    TemporaryFolder& operator=(const TemporaryFolder&) = delete;
    ~TemporaryFolder();

    const std::filesystem::path& path() const { return path_; }
    std::string operator/(std::string_view name) const { return (path_ / name).string(); }
    /// Returns the file's path.
    std::string write(std::string_view name, std::string_view text) const;

private:
    std::filesystem::path path_;
};

/// A running program, which is killed if it outlives this object or the test.
class Process {
public:
    /// The first argument is a path or a name on PATH. Each variable is "NAME=value", or "NAME" to unset it.
    explicit Process(const std::vector<std::string>& arguments,
                     const std::vector<std::string>& variables = {});
    Process(const Process&) = delete;
    Process& operator=(const Process&) = delete;
    ~Process();

    int pid() const { return pid_; }
    /// All that it has written so far to stdout, and to stderr.
    std::string output() const;
    std::string log() const;

    /// Waits for a whole line of stderr or stdout in which a regular expression is found. Returns its first
    /// group, or else the match.
    std::string wait_for(const std::string& pattern);

    void signal(int number);
    bool running();
    /// The exit status, or 128 + the signal that ended it.
    int wait();

private:
    [[noreturn]] void fail(const std::string& what) const;

    /// Its $XDG_STATE_HOME unless it is given one, so that each client is another person.
    TemporaryFolder state_;
    std::string name_;
    int output_file_;
    int log_file_;
    int pid_ = 0;
    std::optional<int> status_;
};

struct Finished {
    int status = 0;
    std::string output;
    std::string log;
};

Finished run_program(const std::vector<std::string>& arguments,
                     const std::vector<std::string>& variables = {});

/// Asks at intervals until the answer is true. False if `test_patience` runs out first.
bool eventually(const std::function<bool()>& condition,
                std::chrono::milliseconds interval = std::chrono::milliseconds(20));

}  // namespace rubble
