// The exact part of the rules' checkpoint: what Rules keeps from tick to tick, as varints and counted
// strings, and then the script's variables, which include `rubble.state`.
#include <algorithm>
#include <concepts>
#include <utility>

#include "common/core/error.h"
#include "common/core/varint.h"
#include "server/sim/rules/rules.h"

namespace rubble {
namespace {

/// Each type's members, listed once for writing and for reading.
template <typename Archive, typename Record>
void visit_saved_members(Archive& archive, Record& record) {
    using Type = std::remove_const_t<Record>;
    if constexpr (std::same_as<Type, ZoneVisit>) {
        archive(record.zone, record.added_name, record.prop, record.character, record.player);
    } else if constexpr (std::same_as<Type, Touch>) {
        archive(record.id, record.other, record.character, record.player);
    } else if constexpr (std::same_as<Type, PlayerCommand>) {
        archive(record.player, record.name, record.args);
    } else if constexpr (std::same_as<Type, Timer>) {
        archive(record.id, record.due, record.period);
    } else {
        auto& [event, subject, details] = record;
        archive(event.type, event.player, event.by, event.at.x, event.at.y, event.amount, event.text,
                event.character, subject);
        archive(details.by, details.weapon, details.tile_kind, details.place.x, details.place.y,
                details.pixels);
    }
}

template <typename Type>
concept SavedNumber = std::is_integral_v<Type> || std::is_enum_v<Type>;

struct RulesWriter {
    template <typename... Members>
    void operator()(const Members&... members) {
        (write(members), ...);
    }

    template <typename Member>
    void write(const Member& member) {
        if constexpr (std::same_as<Member, std::int64_t>) {
            (*this)(static_cast<std::int32_t>(member >> 32), static_cast<std::int32_t>(member));
        } else if constexpr (SavedNumber<Member>) {
            put_signed_varint(out, static_cast<std::int32_t>(member));
        } else if constexpr (std::same_as<Member, std::string>) {
            put_varint(out, member.size());
            out.insert(out.end(), member.begin(), member.end());
        } else if constexpr (requires { member.size(); }) {
            put_varint(out, member.size());
            for (const auto& item : member) write(item);
        } else {
            visit_saved_members(*this, member);
        }
    }

    Bytes out;
};

struct RulesReader {
    template <typename... Members>
    void operator()(Members&... members) {
        (read(members), ...);
    }

    template <typename Member>
    void read(Member& member) {
        if constexpr (std::same_as<Member, std::int64_t>) {
            member = std::int64_t{in.next_signed()} << 32;
            member |= static_cast<std::uint32_t>(in.next_signed());
        } else if constexpr (SavedNumber<Member>) {
            member = static_cast<Member>(in.next_signed());
        } else if constexpr (std::same_as<Member, std::string>) {
            member = text_of(in.take(in.next()));
        } else if constexpr (requires { member.size(); }) {
            for (std::uint64_t left = in.next(); left > 0; --left) read(member.emplace_back());
        } else {
            visit_saved_members(*this, member);
        }
    }

    VarintReader in;
};

template <typename Meeting>
bool is_strictly_rising(const std::vector<Meeting>& meetings) {
    return std::adjacent_find(meetings.begin(), meetings.end(), std::greater_equal<>()) == meetings.end();
}

}  // namespace

SavedRules Rules::save() const {
    SavedRules saved;
    const std::optional<Bytes> variables = script_->save_variables(&saved.lasting);
    if (!variables) return saved;
    // A signal is saved as a command from nobody.
    std::vector<PlayerCommand> commands;
    for (const Command& command : pending_commands_) {
        const auto* signal = std::get_if<Signal>(&command);
        commands.push_back(signal != nullptr ? PlayerCommand{"", signal->name, signal->args}
                                             : std::get<PlayerCommand>(command));
    }
    RulesWriter writer;
    writer(stage_, pending_events_, commands, visits_, touches_, timers_.last_id(), timers_.list());
    saved.exact = std::move(writer.out);
    saved.exact.insert(saved.exact.end(), variables->begin(), variables->end());
    return saved;
}

void Rules::restore_exactly(ByteView /*lasting*/, ByteView exact) {
    RulesReader reader{VarintReader(exact)};
    try {
        std::vector<PlayerCommand> commands;
        std::int64_t last_timer = 0;
        std::vector<Timer> timers;
        reader(stage_, pending_events_, commands, visits_, touches_, last_timer, timers);
        timers_.restore(last_timer, timers);
        if (stage_ > Stage::running) throw InputError("their stage is unknown");
        if (!is_strictly_rising(visits_) || !is_strictly_rising(touches_))
            throw InputError("the visits or the touches are out of order");

        if (stage_ == Stage::before_start && !(visits_.empty() && touches_.empty()))
            throw InputError("they have visits or touches, but have not run");
        for (const PlayerCommand& command : commands) {
            if (!command.player.empty() && !is_present(command.player))
                throw InputError("a command is from a player who is not there");
            pending_commands_.push_back(command.player.empty() ? Command(Signal{command.name, command.args})
                                                               : command);
        }
    } catch (const InputError& error) {
        throw InputError("the saved state of the rules cannot be read: {}", error.what());
    }
    script_->restore_variables(reader.in.rest());
    if (stage_ != Stage::before_start) catch_up_with_match();
}

void Rules::restore_lasting(ByteView lasting) {
    restart_script(lasting);
    if (scene().tick == 0) return;
    stage_ = Stage::before_load;
    catch_up_with_match();
    for (const auto& visit : sense_zones(scene(), paths_)) visits_.push_back(visit.meeting);
    for (const auto& touch : sense_touches(scene(), paths_)) touches_.push_back(touch.meeting);
}

/// By the end of a tick, the script has heard of the round, of every player and of their inputs.
void Rules::catch_up_with_match() {
    round_number_ = scene().round.number;
    for (const Player& player : scene().players) announced_[player.name] = player.input;
}

}  // namespace rubble
