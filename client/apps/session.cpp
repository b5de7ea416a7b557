#include "client/apps/session.h"

#include <algorithm>
#include <utility>

#include <fmt/core.h>

#include "client/apps/console.h"
#include "common/core/error.h"
#include "common/core/hash.h"
#include "common/core/text.h"

namespace rubble {

std::optional<double> Session::seconds_played(Instant now) const {
    if (!joined_at_) return std::nullopt;
    return std::chrono::duration<double>(now - *joined_at_).count();
}

void Session::advance(Instant now) {
    send_next_command();
    live_.advance(now);
    Client& client = live_.client();
    if (client.has_match() && !joined_at_) joined_at_ = now;
    watch_loading(now);
    const std::pair phase(client.state(), client.generation());
    if (std::exchange(phase_, phase) != phase) log_state();
    for (const Event& event : live_.latest_events()) {
        const std::optional<BotCommand> answer = bot_ ? bot_->answer(event, client.name()) : std::nullopt;
        if (answer) send({answer->name, answer->args});
    }
    if (!bot_ || client.state() != ClientState::playing ||
        !bot_->thinks_at(static_cast<Tick>(client.view_time())))
        return;
    if (const std::optional<Slot> slot = client.slot()) {
        client.set_input(bot_->play(client.latest_world(), client.setup().settings, client.view(), *slot));
    }
}

void Session::send_next_command() {
    Client& client = live_.client();
    if (commands_.empty() || client.state() != ClientState::playing || !client.slot()) return;
    try {
        client.send(commands_.front().name, commands_.front().args);
    } catch (const InputError& error) {
        log_line(
            fmt::format("the command {} was not sent: {}", printable(commands_.front().name), error.what()));
    }
    commands_.pop_front();
}

void Session::watch_loading(Instant now) {
    Client& client = live_.client();
    switch (watch_.observe(client.state() == ClientState::loading, client.download(), now)) {
        case LoadingWatch::News::none: break;
        case LoadingWatch::News::slow: log_line(fmt::format("{} is {}", who(), watch_.doing())); break;
        case LoadingWatch::News::stalled:
            stall_ = fmt::format("{} gave up after {} s without progress, {}", who(),
                                 longest_loading_stall.count(), watch_.doing());
            client.leave();
            break;
    }
}

std::string Session::who() const {
    return name_.empty() ? "the client" : printable(name_);
}

void Session::log_state() const {
    const Client& client = live_.client();
    if (client.state() == ClientState::playing) {
        log_line(fmt::format("joined {} as {}, on {}; server key {}", printable(address_),
                             printable(client.name()), printable(client.setup().level->name),
                             key_text(client.server_key().value_or(Key{}))));
        if (!name_.empty() && client.name() != name_ && client.generation() == 1)
            log_line(fmt::format("the server calls you {}, and not {}", printable(client.name()),
                                 printable(name_)));
    } else if (client.state() == ClientState::reconnecting) {
        log_line(fmt::format("{} was cut off, and is connecting again", printable(client.name())));
    }
}

bool Session::sum_up() const {
    const Client& client = live_.client();
    std::optional<std::string> failure = stall_ ? stall_ : live_.failure();
    if (!failure && !client.has_match()) {
        failure = fmt::format("{} never got in: it was still {}", who(), watch_.doing());
    }
    if (failure) {
        log_line(fmt::format("{}: {}", printable(address_), *failure));
    } else {
        const ClientStats stats = client.stats();
        log_line(
            fmt::format("{} is done ({}): round trip {} ms, {} of {} predicted ticks corrected, {} repairs",
                        printable(client.name()), client.reason() ? name_of(client.reason()->code) : "left",
                        stats.connection.round_trip / std::chrono::milliseconds(1), stats.corrected_ticks,
                        stats.predicted_ticks, stats.repairs));
    }
    return !failure;
}

void finish_sending(std::span<Session* const> sessions) {
    Pacer pacer(ticks_per_second);
    for (int left = 3 * ticks_per_second;
         left > 0 && std::ranges::any_of(sessions, &Session::has_commands_left); --left) {
        const Instant now = pacer.wait();
        for (Session* session : sessions) session->advance(now);
    }
}

std::uint64_t bot_seed(const ClientCommand& command) {
    return command.seed ? *command.seed : hash_bytes(random_key());
}

}  // namespace rubble
