#pragma once

#include <span>
#include <string>
#include <string_view>

#include "client/io/source.h"

// The process's dealings with whoever started it.
namespace rubble {

/// One line on stderr.
void log_line(std::string_view line);

/// One line on stdout. Throws InputError if it cannot be written.
void print_line(const std::string& line);

/// The state as one line of JSON on stdout. A recording's has what the `followed` player was shown.
void print_state(const Source& source, std::span<const Event> events = {}, std::string_view followed = {});

/// From then on, SIGINT and SIGTERM only make stop_requested() true. A second one ends the process.
void catch_stop_signals();
bool stop_requested();

/// Keeps a loop to a steady rate, and does not hurry to make up for a late turn.
class Pacer {
public:
    explicit Pacer(int turns_per_s) : period_(Duration(std::chrono::seconds(1)) / turns_per_s) {}

    /// Sleeps until the next turn is due, and returns the time.
    Instant wait();
    /// Sleeps for `length` if the next turn is further off than that, and returns whether it did.
    bool nap(Duration length) const;

private:
    Duration period_;
    Instant due_;
};

}  // namespace rubble
