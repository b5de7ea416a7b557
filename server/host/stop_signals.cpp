#include "server/host/stop_signals.h"

#include <csignal>
#include <utility>

#include <unistd.h>

namespace rubble {

namespace {

/// An earlier deadline stands.
void exit_within(Duration time) {
    std::signal(SIGALRM, [](int) { _exit(1); });
    const auto wanted_s = static_cast<unsigned>(std::chrono::ceil<std::chrono::seconds>(time).count());
    const unsigned earlier_s = alarm(wanted_s);
    if (earlier_s > 0 && earlier_s < wanted_s) alarm(earlier_s);
}

}  // namespace

StopSignals::StopSignals(Duration drain, std::function<void(int)> heard)
    : heard_(std::move(heard)), signals_(io_, SIGINT, SIGTERM) {
    await(drain);
    thread_ = std::jthread([this] { io_.run(); });
}

void StopSignals::await(Duration drain) {
    signals_.async_wait([this, drain](std::error_code, int number) {
        exit_within(number == SIGTERM ? drain + timeout : timeout);
        heard_(number);
        await({});
    });
}

}  // namespace rubble
