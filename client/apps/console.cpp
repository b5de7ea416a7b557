#include "client/apps/console.h"

#include <cerrno>
#include <csignal>
#include <cstdio>
#include <system_error>
#include <thread>

#include <fmt/core.h>

#include "common/core/error.h"
#include "common/world/state_json.h"

namespace rubble {
namespace {

volatile std::sig_atomic_t stop_signalled = 0;

}  // namespace

void log_line(std::string_view line) {
    std::fputs(fmt::format("rubble-client: {}\n", line).c_str(), stderr);
}

void print_line(const std::string& line) {
    if (std::puts(line.c_str()) == EOF || std::fflush(stdout) != 0)
        throw InputError("cannot write the results: {}", std::generic_category().message(errno));
}

void print_state(const Source& source, std::span<const Event> events, std::string_view followed) {
    print_line(state_text({source.setup().settings, source.world(), source.view(), source.hash(), events,
                           source.player().empty() ? followed : source.player()}));
}

void catch_stop_signals() {
    struct sigaction action {};
    action.sa_handler = [](int) { stop_signalled = 1; };
    action.sa_flags = SA_RESETHAND | SA_RESTART;
    sigaction(SIGINT, &action, nullptr);
    sigaction(SIGTERM, &action, nullptr);
}

bool stop_requested() {
    return stop_signalled != 0;
}

bool Pacer::nap(Duration length) const {
    if (Instant::clock::now() + length >= due_) return false;
    std::this_thread::sleep_for(length);
    return true;
}

Instant Pacer::wait() {
    std::this_thread::sleep_until(due_);
    const Instant now = Instant::clock::now();
    due_ = std::max(due_ + period_, now);
    return now;
}

}  // namespace rubble
