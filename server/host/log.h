#pragma once

#include <cstdint>
#include <string_view>

#include "common/net/rates.h"
#include "server/host/config/options.h"

namespace rubble {

enum class LogLevel : std::uint8_t { info, warning, error };

/// From --log-format and --log-level. Call it before any thread starts. Throws InputError.
void set_log_style(const OptionValues& values);

/// One line on stderr, about a room or else the whole server. Another thread writes it, so a stalled reader
/// costs the oldest lines and never a tick.
void log_line(LogLevel level, std::string_view text, std::string_view room = {});

/// The same for text whose line ends are the server's own, such as a traceback. Later lines are indented.
void log_lines(LogLevel level, std::string_view text, std::string_view room = {});

/// For a line that must not be lost. The caller writes it, and so may have to wait for the reader.
void log_line_now(LogLevel level, std::string_view text, std::string_view room = {});

/// For one kind of line that others can cause at will. It counts what it leaves out.
class ThrottledLog {
public:
    explicit ThrottledLog(LogLevel level, double lines_per_s = 0.1, double burst = 5)
        : level_(level), limit_(lines_per_s, burst) {}

    /// As log_lines().
    void write(Instant now, std::string_view text, std::string_view room = {});

private:
    LogLevel level_;
    RateLimit limit_;
    std::uint64_t left_out_ = 0;
};

}  // namespace rubble
