#include "tests/support/process.h"

#include <array>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <fstream>
#include <regex>
#include <sstream>
#include <system_error>
#include <thread>

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

namespace rubble {
namespace {

/// Unlike a pipe, it never fills and stalls the program.
int open_capture_file() {
    const int file = memfd_create("captured", MFD_CLOEXEC);
    if (file < 0 || fcntl(file, F_SETFL, O_APPEND) < 0) {
        throw std::system_error(errno, std::generic_category(), "memfd_create");
    }
    return file;
}

std::string captured_text(int file) {
    std::string text;
    std::array<char, 16384> buffer{};
    while (true) {
        const ssize_t size = pread(file, buffer.data(), buffer.size(), static_cast<off_t>(text.size()));
        if (size <= 0) return text;
        text.append(buffer.data(), size);
    }
}

std::vector<std::string> environment_with(const std::vector<std::string>& variables) {
    std::vector<std::string> all;
    for (char** entry = environ; *entry != nullptr; ++entry) all.emplace_back(*entry);
    for (const std::string& variable : variables) {
        const std::string prefix = variable.substr(0, variable.find('=')) + '=';
        std::erase_if(all, [&](const std::string& entry) { return entry.starts_with(prefix); });
        if (variable.starts_with(prefix)) all.push_back(variable);
    }
    return all;
}

std::vector<char*> exec_pointers(const std::vector<std::string>& texts) {
    std::vector<char*> pointers(texts.size() + 1);
    for (std::size_t i = 0; i < texts.size(); ++i) pointers[i] = const_cast<char*>(texts[i].c_str());
    return pointers;
}

std::optional<std::string> search_whole_lines(const std::string& text, const std::regex& pattern) {
    std::istringstream lines(text.substr(0, text.rfind('\n') + 1));
    std::smatch match;
    for (std::string line; std::getline(lines, line);) {
        if (std::regex_search(line, match, pattern)) return match.str(match.size() > 1 ? 1 : 0);
    }
    return std::nullopt;
}

}  // namespace

TemporaryFolder::TemporaryFolder() {
    std::string name = std::filesystem::temp_directory_path() / "rubble-test-XXXXXX";
    if (mkdtemp(name.data()) == nullptr) throw std::system_error(errno, std::generic_category(), name);
    path_ = name;
}

TemporaryFolder::~TemporaryFolder() {
    std::error_code ignored;
    std::filesystem::remove_all(path_, ignored);
}

std::string TemporaryFolder::write(std::string_view name, std::string_view text) const {
    std::string file = *this / name;
    if (!(std::ofstream(file, std::ios::binary) << text)) throw std::runtime_error("cannot write " + file);
    return file;
}

Process::Process(const std::vector<std::string>& arguments, const std::vector<std::string>& variables)
    : name_(arguments.at(0)), output_file_(open_capture_file()), log_file_(open_capture_file()) {
    std::vector<std::string> changes{"XDG_STATE_HOME=" + state_.path().string()};
    changes.insert(changes.end(), variables.begin(), variables.end());
    const std::vector<std::string> environment = environment_with(changes);
    const std::vector<char*> argument_pointers = exec_pointers(arguments);
    const std::vector<char*> environment_pointers = exec_pointers(environment);
    pid_ = fork();
    if (pid_ < 0) throw std::system_error(errno, std::generic_category(), "fork");
    if (pid_ > 0) return;
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    dup2(open("/dev/null", O_RDONLY | O_CLOEXEC), STDIN_FILENO);
    dup2(output_file_, STDOUT_FILENO);
    dup2(log_file_, STDERR_FILENO);
    execvpe(argument_pointers[0], argument_pointers.data(), environment_pointers.data());
    std::perror(argument_pointers[0]);
    _exit(127);
}

Process::~Process() {
    if (running()) {
        signal(SIGKILL);
        waitpid(pid_, nullptr, 0);
    }
    close(output_file_);
    close(log_file_);
}

std::string Process::output() const {
    return captured_text(output_file_);
}

std::string Process::log() const {
    return captured_text(log_file_);
}

std::string Process::wait_for(const std::string& pattern) {
    const std::regex expression(pattern);
    std::optional<std::string> found;
    eventually([&] {
        const bool ended = !running();
        found = search_whole_lines(log(), expression);
        if (!found) found = search_whole_lines(output(), expression);
        return found || ended;
    });
    if (!found) fail("never printed /" + pattern + "/");
    return *found;
}

void Process::signal(int number) {
    if (running()) kill(pid_, number);
}

bool Process::running() {
    int raw = 0;
    if (!status_ && waitpid(pid_, &raw, WNOHANG) == pid_) {
        status_ = WIFEXITED(raw) ? WEXITSTATUS(raw) : 128 + WTERMSIG(raw);
    }
    return !status_;
}

int Process::wait() {
    if (!eventually([&] { return !running(); }, std::chrono::milliseconds(5))) fail("did not end");
    return *status_;
}

void Process::fail(const std::string& what) const {
    throw std::runtime_error(name_ + " " + what + "\nstdout:\n" + output() + "\nstderr:\n" + log());
}

Finished run_program(const std::vector<std::string>& arguments, const std::vector<std::string>& variables) {
    Process process(arguments, variables);
    const int status = process.wait();
    return {status, process.output(), process.log()};
}

bool eventually(const std::function<bool()>& condition, std::chrono::milliseconds interval) {
    const auto deadline = std::chrono::steady_clock::now() + test_patience;
    while (!condition()) {
        if (std::chrono::steady_clock::now() > deadline) return false;
        std::this_thread::sleep_for(interval);
    }
    return true;
}

}  // namespace rubble
