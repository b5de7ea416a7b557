#include "server/room/room.h"

#include <algorithm>
#include <charconv>

#include <fmt/ranges.h>

#include "common/core/error.h"
#include "server/recorder/restore.h"
#include "server/room/membership.h"
#include "server/room/room_recorder.h"
#include "server/room/used_tokens.h"

namespace rubble {
namespace {

constexpr std::size_t max_submitted_commands = 1024;
constexpr std::chrono::seconds final_state_patience{10};

/// A match that is ready to begin.
struct NextMatch {
    NextMatch(Scenario scenario, std::string its_name)
        : name(std::move(its_name)),
          has_checkpoint(scenario.checkpoint),
          match(std::make_unique<Match>(begin_scenario(scenario).simulation, scenario.ticks,
                                        std::move(scenario.commands))) {}

    /// By which the host loaded it, or empty for the room's own level.
    std::string name;
    bool has_checkpoint;
    std::unique_ptr<Match> match;
};

std::optional<LevelRequest> noted_level_request(const Notes& notes) {
    if (!notes.contains(level_note::next) || !notes.contains(level_note::next_round)) return std::nullopt;
    LevelRequest request{.name = notes.at(level_note::next)};
    const std::string& round = notes.at(level_note::next_round);
    std::from_chars(round.data(), round.data() + round.size(), request.round);
    return request;
}

}  // namespace

struct Room::State {
    bool pause_when_empty;
    int bots;
    Journal journal;
    std::unique_ptr<Match> match;
    Membership membership;
    /// Set once the first match has begun.
    std::optional<RoomRecorder> recorder;
    std::optional<NextMatch> queued_match;
    std::function<Instant()> clock;
    std::function<std::vector<std::string>()> other_rooms;
    bool was_resumed = false;
    std::size_t submitted = 0;
    std::size_t publications = 0;
    Instant now;
    std::optional<DisconnectReason> reason;
    std::optional<Instant> stopped_at;

    State(Scenario scenario, const RoomOptions& options)
        : pause_when_empty(options.pause_when_empty),
          bots(options.bots),
          clock(options.clock),
          other_rooms(options.other_rooms) {
        RoomStart start = start_room(std::move(scenario), options, journal);
        was_resumed = start.was_resumed;
        begin(std::make_unique<Match>(std::move(start.simulation), start.ticks, std::move(start.commands)));
        if (!was_resumed && match->simulation().tick() == 0) match->note_events(journal);
        if (const auto request = noted_level_request(start.notes)) match->request_level(*request);
        if (start.label.needs_checkpoint) membership.adopt_characters(*match);
        recorder.emplace(options, start, match->simulation(), journal);
    }

    void begin(std::unique_ptr<Match> next) {
        queued_match.reset();
        match = std::move(next);
        ++journal.stats.matches;
        for (Member& member : membership.members()) {
            member.has_character = false;
            member.inputs = {};
            if (member.session) member.session->subscriber.begin_match(match->network(), now);
        }
        membership.seat_bots(bots, *match);
    }

    void begin_next(NextMatch next) {
        const Bytes state = next.has_checkpoint ? Bytes() : match->simulation().rules_state();
        if (!state.empty()) next.match->inherit_rules_state(state);
        begin(std::move(next.match));
        if (match->simulation().tick() == 0) match->note_events(journal);
        NoteChanges changes{{level_note::present, {}}, {level_note::next, {}}, {level_note::next_round, {}}};
        if (next.name.empty()) {
            changes[level_note::own] = match->simulation().setup().level->name;
        } else {
            changes[level_note::present] = next.name;
        }
        recorder->begin_match(match->simulation(), !state.empty() || next.has_checkpoint, changes, journal);
    }

    bool deserted() const { return membership.members().empty() && !match->has_plans(); }
    bool paused() const { return pause_when_empty && deserted(); }

    void play_tick() {
        for (Member& member : membership.members()) member.play(*match, now);
        const Instant started = clock ? clock() : Instant();
        const std::vector<Command> applied = match->step(journal);
        const Duration cost = clock ? clock() - started : Duration::zero();
        if (const std::optional<LevelRequest>& request = match->requested_level()) {
            recorder->set_note(level_note::next, request->name);
            recorder->set_note(level_note::next_round, std::to_string(request->round));
        }
        recorder->record(match->simulation(), applied, deserted(), cost, journal);
        submitted = 0;
        // Whoever comes later starts from the state as it is then.
        if (membership.has_sessions())
            match->broadcast().collect(match->simulation().edits(), match->simulation().events());
    }

    void publish() {
        if (!membership.has_sessions()) return;
        match->broadcast().publish(match->simulation().view(), match->simulation().world());
        std::vector<Member*> turns;
        for (Member& member : membership.members()) {
            if (member.session) turns.push_back(&member);
        }
        // In a storm the first to be served get the tightest encodings, so each is first in turn.
        std::ranges::rotate(turns,
                            turns.begin() + static_cast<std::ptrdiff_t>(publications++ % turns.size()));
        // A crowd in a storm is more than one tick has time for. If the next tick is free, it serves up to
        // two thirds, since this one also has the encoding to do.
        constexpr std::size_t bytes_before_waiting = 40'000;
        const std::size_t most_waiting = match->is_snapshot_tick(1) ? 0 : turns.size() * 2 / 3;
        std::size_t unserved = turns.size();
        std::size_t sent_bytes = 0;
        for (Member* member : turns) {
            member->session->subscriber.send_reliable(match->broadcast(), member->name, member->spectator,
                                                      member->session->connection, now);
            member->session->is_owed_a_snapshot = true;
            if (unserved-- > most_waiting || sent_bytes < bytes_before_waiting)
                sent_bytes += member->send_snapshot(*match, now);
        }
    }

    /// Lets each member go once it has the final state.
    void wind_down() {
        stopped_at = stopped_at.value_or(now);
        std::vector<std::string> done;
        for (const Member& member : membership.members()) {
            if (!member.session || now - *stopped_at >= final_state_patience ||
                (member.session->subscriber.concluded() &&
                 member.session->connection.backlog_bytes(Channel::urgent) == 0)) {
                done.push_back(member.name);
            }
        }
        for (const std::string& name : done) membership.expel(name, *reason, *match, journal);
    }
};

Room::Room(Scenario scenario, const RoomOptions& options)
    : state_(std::make_unique<State>(std::move(scenario), options)) {}

Room::Room(Room&&) noexcept = default;
Room& Room::operator=(Room&&) noexcept = default;
Room::~Room() = default;

std::optional<DisconnectCode> Room::admit(Connection connection, const PendingConnection& pending,
                                          Instant now) {
    State& room = *state_;
    std::optional<DisconnectReason> refusal =
        room.reason ? room.reason
                    : room.membership.admit(connection, pending, *room.match, room.journal, now);
    if (!room.reason) note_used_token(*this, pending);
    if (!refusal) return std::nullopt;
    if (refusal->code == DisconnectCode::full && refusal->text.empty() && room.other_rooms) {
        if (const std::vector<std::string> others = room.other_rooms(); !others.empty())
            refusal->text =
                fmt::format("{}; there is space in {}", describe(*refusal), fmt::join(others, ", "));
    }
    room.membership.turn_away(std::move(connection), *refusal, room.journal);
    return refusal->code;
}

void Room::receive(ConnectionId id, const Endpoint& from, ByteView datagram, Instant now) {
    state_->membership.receive(id, from, datagram, now);
}

void Room::step(Instant now, Outbox& out) {
    State& room = *state_;
    room.now = now;
    for (Member& member : room.membership.members()) {
        if (member.session) member.read_messages(*room.match, room.journal);
    }
    room.membership.sweep(*room.match, room.journal, now);
    if (!room.reason && room.queued_match && room.match->is_ready_for_next_level())
        room.begin_next(std::move(*room.queued_match));
    if (!room.reason && !room.paused() && !room.match->reached_last_tick()) room.play_tick();
    if (room.match->reached_last_tick()) stop();

    if (room.reason || room.match->is_snapshot_tick()) {
        room.publish();
    } else {
        for (Member& member : room.membership.members()) member.send_snapshot(*room.match, now);
    }
    if (room.reason) room.wind_down();
    room.membership.flush(room.journal, now, out);
    room.recorder->watch(simulation(), now, room.journal);
}

bool Room::submit(Command command) {
    if (stopped() || state_->submitted == max_submitted_commands) return false;
    ++state_->submitted;
    state_->match->submit(std::move(command));
    return true;
}

bool Room::kick(std::string_view name, const DisconnectReason& why) {
    return state_->membership.expel(name, why, *state_->match, state_->journal);
}

void Room::change_level(Scenario scenario, std::string name) {
    if (stopped()) throw InputError("the match has ended");
    state_->begin_next({std::move(scenario), std::move(name)});
}

std::optional<std::string> Room::take_level_request() {
    return state_->match->take_level_request();
}

void Room::queue_level(Scenario scenario, std::string name) {
    if (stopped()) throw InputError("the match has ended");
    state_->queued_match = NextMatch(std::move(scenario), std::move(name));
    state_->match->end_with_round();
}

void Room::abandon(const DisconnectReason& why, Instant now, Outbox& out) {
    for (Member& member : state_->membership.members()) {
        if (member.session) state_->membership.hang_up(member, why, state_->journal);
    }
    state_->membership.flush(state_->journal, now, out);
}

void Room::stop(const DisconnectReason& why) {
    if (stopped()) return;
    state_->reason = why;
    state_->match->broadcast().conclude(simulation().view(), simulation().hashes().whole());
    state_->recorder->stop(simulation());
}

bool Room::stopped() const {
    return state_->reason.has_value();
}

bool Room::finished() const {
    return stopped() && !state_->membership.has_connections() && !state_->recorder->is_busy();
}

bool Room::idle() const {
    return !stopped() && state_->paused() && !state_->membership.has_connections() &&
           !state_->recorder->is_busy();
}

std::vector<ConnectionId> Room::take_finished_connections() {
    return std::exchange(state_->journal.finished_connections, {});
}

std::vector<Notice> Room::take_notices() {
    return std::exchange(state_->journal.notices, {});
}

std::vector<RulesReport> Room::take_reports() {
    return state_->recorder->take_reports();
}

void Room::forget_report(const std::string& id) {
    state_->recorder->forget_report(id);
}

void Room::set_note(const std::string& key, std::optional<std::string> value) {
    state_->recorder->set_note(key, std::move(value));
}

const Notes& Room::notes() const {
    return state_->recorder->notes();
}

bool Room::was_resumed() const {
    return state_->was_resumed;
}

const std::string& Room::match_id() const {
    return state_->recorder->match_id();
}

std::vector<MemberInfo> Room::members() const {
    std::vector<MemberInfo> list;
    for (const Member& member : state_->membership.members()) {
        MemberInfo& info = list.emplace_back(MemberInfo{.name = member.name,
                                                        .spectator = member.spectator,
                                                        .connected = member.session.has_value(),
                                                        .peer = member.last_peer,
                                                        .account = member.account});
        if (!member.session) continue;
        info.loading = !member.session->subscriber.watching() && !member.session->subscriber.concluded();
        info.peer = member.session->connection.peer();
        info.stats = member.session->connection.stats();
    }
    return list;
}

bool Room::is_empty() const {
    return state_->membership.members().empty();
}

int Room::players() const {
    return state_->membership.count(false);
}

int Room::max_players() const {
    return state_->match->max_members();
}

RoomStats Room::stats() const {
    RoomStats stats = state_->journal.stats;
    stats.players = players();
    stats.spectators = state_->membership.count(true);
    state_->membership.add_traffic_to(stats);
    state_->recorder->add_to(stats);
    return stats;
}

const Simulation& Room::simulation() const {
    return state_->match->simulation();
}

}  // namespace rubble
