#include "server/host/log.h"

#include <nlohmann/json.hpp>
#include <spdlog/async.h>
#include <spdlog/pattern_formatter.h>
#include <spdlog/sinks/stdout_sinks.h>

#include "common/core/text.h"

namespace rubble {

namespace {

constexpr std::size_t max_waiting_log_lines = 2048;

enum class LogFormat : std::uint8_t { text, json };

struct ServerLog {
    ServerLog() { set_format(LogFormat::text); }
    /// The writer finishes the lines that still wait before the logger goes.
    ~ServerLog() { writer.reset(); }

    void set_format(LogFormat wanted) {
        format = wanted;
        logger->set_pattern(format == LogFormat::json ? R"({"time":"%Y-%m-%dT%T.%eZ","level":"%l",%v})"
                                                      : "%Y-%m-%dT%T.%eZ %l: %v",
                            spdlog::pattern_time_type::utc);
    }

    LogFormat format = LogFormat::text;

    std::shared_ptr<spdlog::details::thread_pool> writer =
        std::make_shared<spdlog::details::thread_pool>(max_waiting_log_lines, 1);
    spdlog::sink_ptr sink = std::make_shared<spdlog::sinks::stderr_sink_mt>();
    std::shared_ptr<spdlog::logger> logger = std::make_shared<spdlog::async_logger>(
        "", sink, writer, spdlog::async_overflow_policy::overrun_oldest);
    spdlog::logger direct{"", sink};
};

ServerLog& server_log() {
    static ServerLog log;
    return log;
}

spdlog::level::level_enum spdlog_level(LogLevel level) {
    constexpr std::array levels{spdlog::level::info, spdlog::level::warn, spdlog::level::err};
    return levels[static_cast<std::size_t>(level)];
}

void write_entry(spdlog::logger& logger, LogLevel level, std::string line, std::string_view room) {
    if (server_log().format == LogFormat::json) {
        line = "\"message\":" +
               nlohmann::json(line).dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
        if (!room.empty()) line = fmt::format("\"room\":{},{}", nlohmann::json(room).dump(), line);
    } else if (!room.empty()) {
        line = fmt::format("[{}] {}", room, line);
    }
    logger.log(spdlog_level(level), spdlog::string_view_t(line));
}

}  // namespace

void set_log_style(const OptionValues& values) {
    constexpr std::array<std::string_view, 2> formats{"text", "json"};
    constexpr std::array<std::string_view, 3> levels{"info", "warning", "error"};
    server_log().set_format(static_cast<LogFormat>(values.choice("log-format", formats)));
    server_log().logger->set_level(spdlog_level(static_cast<LogLevel>(values.choice("log-level", levels))));
}

void log_line(LogLevel level, std::string_view text, std::string_view room) {
    write_entry(*server_log().logger, level, printable(text), room);
}

void log_lines(LogLevel level, std::string_view text, std::string_view room) {
    std::string entry;
    for (std::size_t end = text.find('\n'); end != std::string_view::npos; end = text.find('\n')) {
        entry += printable(text.substr(0, end));
        text.remove_prefix(end + 1);
        if (!text.empty()) entry += "\n    ";
    }
    write_entry(*server_log().logger, level, entry + printable(text), room);
}

void log_line_now(LogLevel level, std::string_view text, std::string_view room) {
    write_entry(server_log().direct, level, printable(text), room);
}

void ThrottledLog::write(Instant now, std::string_view text, std::string_view room) {
    if (!limit_.try_spend(1, now)) {
        ++left_out_;
        return;
    }
    log_lines(level_,
              left_out_ == 0 ? std::string(text) : fmt::format("{} (and {} more like it)", text, left_out_),
              room);
    left_out_ = 0;
}

}  // namespace rubble
