#include "server/host/rooms/hosted_room.h"

#include <utility>

#include <fmt/core.h>

namespace rubble {

namespace {
constexpr int max_inbox_datagrams_per_connection = 64;
constexpr Duration status_interval = std::chrono::milliseconds(250);
/// A room counts as slow for `slow_room_time` after a tick that took a quarter of a tick's time.
constexpr Duration slow_tick_time = std::chrono::milliseconds(4);
constexpr Duration slow_room_time = std::chrono::seconds(5);
}  // namespace

HostedRoom::HostedRoom(std::string name, Room room, RoomServices services, RoomKind kind)
    : name_(std::move(name)), kind_(kind), services_(std::move(services)), room_(std::move(room)) {
    publish_status();
}

void HostedRoom::wake() {
    {
        const std::lock_guard lock(inbox_mutex_);
        if (!std::exchange(asleep_, false)) return;
        lagging_since_ = std::chrono::steady_clock::now();
    }
    on_wake_();
}

void HostedRoom::admit(Connection connection, PendingConnection pending) {
    {
        const std::lock_guard lock(inbox_mutex_);
        inbox_.admissions.emplace_back(std::move(connection), std::move(pending));
    }
    occupied_at_ = Instant::clock::now();
    wake();
}

bool HostedRoom::receive(ConnectionId id, const Endpoint& from, ByteView datagram, Instant now) {
    const std::lock_guard lock(inbox_mutex_);
    int& count = inbox_counts_[id];
    if (count == max_inbox_datagrams_per_connection) return false;
    ++count;
    inbox_.datagrams.push_back({id, from, inbox_.bytes.size(), datagram.size(), now});
    inbox_.bytes.insert(inbox_.bytes.end(), datagram.begin(), datagram.end());
    return true;
}

void HostedRoom::stop(const DisconnectReason& why) {
    if (closing_.exchange(true)) return;
    told_to_stop_ = true;
    {
        const std::lock_guard lock(inbox_mutex_);
        inbox_.stop = why;
    }
    wake();
}

std::optional<Instant> HostedRoom::tick() {
    tick_began_ = std::chrono::steady_clock::now();
    const std::unique_lock turn = lock_room();
    try {
        play_tick(std::chrono::steady_clock::now());
    } catch (const std::exception& error) {
        log_line(LogLevel::error, fmt::format("the room has failed: {}", error.what()), name_);
        failed_ = true;
        room_.abandon({DisconnectCode::other, "the room has failed on the server"},
                      std::chrono::steady_clock::now(), out_);
        services_.send(out_);
    }
    const Instant ended = std::chrono::steady_clock::now();
    if (ended - tick_began_.exchange(Instant::max()) > slow_tick_time) slow_until_ = ended + slow_room_time;
    if (failed_ || room_.finished()) {
        lagging_since_ = Instant::max();
        if (!failed_ && services_.ended) services_.ended(stopped_for_);
        finished_ = true;
        return std::nullopt;
    }
    if (room_.idle() && fall_asleep()) return std::nullopt;
    lagging_since_ = schedule_.lagging_since();
    return schedule_.due();
}

bool HostedRoom::is_slow(Instant now) const {
    return tick_began_.load() < now - slow_tick_time || now < slow_until_.load();
}

std::unique_lock<std::mutex> HostedRoom::lock_room() const {
    const std::lock_guard next_in_line(turnstile_);
    return std::unique_lock(room_mutex_);
}

void HostedRoom::play_tick(Instant now) {
    if (std::exchange(was_asleep_, false)) schedule_.restart(now);
    read_inbox(now);

    room_.step(now, out_);
    pass_on_requests();
    datagrams_unsent_ += services_.send(out_);
    out_.clear();
    for (const ConnectionId id : room_.take_finished_connections()) {
        services_.release(id);
        // Not just its own, which a last datagram may bring back.
        const std::lock_guard lock(inbox_mutex_);
        std::erase_if(inbox_counts_, [](const auto& entry) { return entry.second == 0; });
    }
    if (room_.stopped()) closing_ = true;
    pass_on_notices(now);

    const Instant ended = std::chrono::steady_clock::now();
    if (!room_.is_empty()) occupied_at_ = ended;
    if (services_.measure_tick) services_.measure_tick(ended - now);
    const std::int64_t skipped = schedule_.note_tick(now, ended);
    // By the clock and not by ticks, of which a slow room has few.
    if (ended - status_at_ >= status_interval || room_.idle() || room_.players() != players_)
        publish_status();
    if (skipped > 0 || ended - now > duration_of(1)) {
        overruns_.write(ended,
                        fmt::format("overrun: tick {} took {:.1f} ms, and {} ticks' time is lost",
                                    room_.simulation().tick(), to_seconds(ended - now) * 1e3, skipped),
                        name_);
    }
}

void HostedRoom::read_inbox(Instant now) {
    Inbox& inbox = read_;
    inbox.datagrams.clear();
    inbox.bytes.clear();
    inbox = {.datagrams = std::move(inbox.datagrams), .bytes = std::move(inbox.bytes)};
    {
        const std::lock_guard lock(inbox_mutex_);
        std::swap(inbox, inbox_);
        for (const Incoming& datagram : inbox.datagrams) inbox_counts_[datagram.id] = 0;
    }
    for (auto& [connection, pending] : inbox.admissions) {
        if (const auto refusal = room_.admit(std::move(connection), pending, now))
            services_.count_refusal(*refusal);
    }
    for (const Incoming& datagram : inbox.datagrams)
        room_.receive(datagram.id, datagram.from,
                      ByteView(inbox.bytes).subspan(datagram.first, datagram.size), datagram.at);
    for (const std::string& id : inbox.settled_reports) room_.forget_report(id);
    if (!inbox.stop) return;
    stopped_for_ = inbox.stop->code;
    room_.stop(*inbox.stop);
}

void HostedRoom::pass_on_notices(Instant now) {
    for (const Notice& notice : room_.take_notices()) {
        if (notice.from_rules) {
            rules_lines_.write(now, "rules: " + notice.text, name_);
        } else {
            (notice.warning ? warnings_ : news_).write(now, notice.text, name_);
        }
    }
}

void HostedRoom::settle_report(std::string id) {
    {
        const std::lock_guard lock(inbox_mutex_);
        inbox_.settled_reports.push_back(std::move(id));
    }
    wake();
}

void HostedRoom::pass_on_requests() {
    for (RulesReport& report : room_.take_reports()) {
        auto settled = [weak = weak_from_this(), id = report.id] {
            if (const std::shared_ptr<HostedRoom> room = weak.lock()) room->settle_report(id);
        };
        if (services_.report) services_.report(name_, std::move(report), std::move(settled));
    }
    const std::optional<std::string> wanted = room_.take_level_request();
    if (!wanted || !services_.request_level) return;
    // Rules may ask in every tick.
    const std::tuple request{room_.stats().matches, room_.simulation().view().round.number, *wanted};
    if (std::exchange(requested_level_, request) != request) services_.request_level(name_, *wanted);
}

bool HostedRoom::fall_asleep() {
    const std::lock_guard lock(inbox_mutex_);
    if (!inbox_.admissions.empty() || !inbox_.settled_reports.empty() || inbox_.stop || room_.stopped())
        return false;
    asleep_ = was_asleep_ = true;
    lagging_since_ = Instant::max();
    return true;
}

void HostedRoom::publish_status() {
    const Simulation& simulation = room_.simulation();
    const View& view = simulation.view();
    const Presentation& presentation = simulation.setup().level->presentation;
    RoomStatus status{.name = name_,
                      .kind = kind_,
                      .level = simulation.setup().level->name,
                      .title = presentation.title,
                      .team_names = presentation.team_names,
                      .team_colors = presentation.team_colors,
                      .tick = simulation.tick(),
                      .round = view.round,
                      .max_players = room_.max_players(),
                      .rigid_bodies = simulation.rigid_bodies(),
                      .members = room_.members(),
                      .scoreboard = std::make_shared<Scoreboard>(scoreboard_of(view)),
                      .stats = room_.stats(),
                      .ticks = schedule_.stats(),
                      .datagrams_unsent = datagrams_unsent_};
    for (const BurstView& burst : view.bursts) status.blocks += burst.blocks.size();
    for (const CharacterView& player : view.characters) status.bots += simulation.is_bot(player.name) ? 1 : 0;
    status_at_ = std::chrono::steady_clock::now();
    players_ = status.stats.players;
    has_space_ = status.stats.players < status.max_players;
    std::shared_ptr<const Level> level = simulation.setup().level;
    const std::lock_guard lock(inbox_mutex_);
    std::swap(status_, status);
    std::swap(level_, level);
}

void HostedRoom::modify(const std::function<void(Room&)>& change) {
    {
        const std::unique_lock turn = lock_room();
        change(room_);
        publish_status();
    }
    wake();
}

void HostedRoom::inspect(const std::function<void(const Room&)>& look) const {
    const std::unique_lock turn = lock_room();
    look(room_);
}

RoomStatus HostedRoom::status() const {
    const std::lock_guard lock(inbox_mutex_);
    return status_;
}

std::string HostedRoom::write_failure() const {
    const std::lock_guard lock(inbox_mutex_);
    return status_.stats.write_failure;
}

std::shared_ptr<const Level> HostedRoom::level() const {
    const std::lock_guard lock(inbox_mutex_);
    return level_;
}

}  // namespace rubble
