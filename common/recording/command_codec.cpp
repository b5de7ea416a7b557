#include "common/recording/command_codec.h"

#include <bit>
#include <utility>

namespace rubble {
namespace {

/// A command's kind in the file is its place in `Command`.
template <typename Kind, std::size_t index = 0>
constexpr std::size_t command_kind() {
    if constexpr (std::is_same_v<Kind, std::variant_alternative_t<index, Command>>) {
        return index;
    } else {
        return command_kind<Kind, index + 1>();
    }
}

InputFields fields_of_input(const Input& input) {
    return {input.move, input.jump,   input.fire,     input.carve,
            input.aim,  input.weapon, input.target.x, input.target.y};
}

Input input_of_fields(const InputFields& fields) {
    const auto [move, jump, fire, carve, aim, weapon, x, y] = fields;
    return {static_cast<std::int8_t>(move),   jump != 0, fire != 0, carve != 0, static_cast<Aim>(aim),
            static_cast<WeaponIndex>(weapon), {x, y}};
}

}  // namespace

void CommandWriter::add_tick(std::span<const Command> commands) {
    put({static_cast<std::int32_t>(commands.size())});
    for (const Command& command : commands) {
        put({static_cast<std::int32_t>(command.index())});
        std::visit([this](const auto& one) { this->put_fields(one); }, command);
    }
}

void CommandWriter::put(std::initializer_list<std::int32_t> numbers) {
    for (const std::int32_t number : numbers) put_signed_varint(numbers_, number);
}

std::size_t CommandWriter::put_player(const std::string& name) {
    const auto [entry, is_new] = player_indexes_.try_emplace(name, players_.size());
    if (is_new) {
        players_.push_back(name.substr(0, max_recorded_name_bytes));
        last_inputs_.emplace_back();
    }
    put({static_cast<std::int32_t>(entry->second)});
    return entry->second;
}

void CommandWriter::put_fields(const Join& join) {
    put_player(join.player);
    const Pixel at = join.at.value_or(Pixel());
    put({join.team, join.at.has_value(), at.x, at.y});
}

void CommandWriter::put_fields(const Leave& leave) {
    put_player(leave.player);
}

void CommandWriter::put_fields(const SetInput& set) {
    const std::size_t player = put_player(set.player);
    const InputFields now = fields_of_input(set.input);
    const InputFields before = std::exchange(last_inputs_[player], now);
    std::int32_t changed = 0;
    for (std::size_t field = 0; field < now.size(); ++field)
        changed |= (now[field] != before[field] ? 1 : 0) << field;
    put({changed});
    for (std::size_t field = 0; field < now.size(); ++field) {
        if (now[field] != before[field]) put({wrapping_difference(now[field], before[field])});
    }
}

void CommandWriter::put_fields(const Carve& carve) {
    put({carve.centre.x, carve.centre.y, carve.radius_px});
}

void CommandWriter::put_fields(const Fill& fill) {
    put({fill.centre.x, fill.centre.y, fill.radius_px});
}

void CommandWriter::put_fields(const Shatter& shatter) {
    put({shatter.cells.x, shatter.cells.y, shatter.cells.width, shatter.cells.height});
}

void CommandWriter::put_fields(const Shoot& shoot) {
    for (const Vec2 vector : {shoot.from, shoot.velocity_px_per_s}) {
        put({std::bit_cast<std::int32_t>(vector.x), std::bit_cast<std::int32_t>(vector.y)});
    }
    put({shoot.weapon});
}

CommandReader::CommandReader(std::vector<std::string> players, ByteView numbers)
    : players_(std::move(players)), last_inputs_(players_.size()), numbers_(numbers) {}

std::vector<Command> CommandReader::next_tick(std::size_t max_commands) {
    std::vector<Command> commands;
    for (std::size_t left = read_index(numbers_, max_commands + 1); left > 0; --left) {
        commands.push_back(next_command());
    }
    return commands;
}

// The values in braces are read from left to right, which the language promises.
Command CommandReader::next_command() {
    switch (static_cast<std::size_t>(numbers_.next_signed())) {
        case command_kind<Join>(): return next_join();
        case command_kind<Leave>(): return Leave{players_[read_index(numbers_, players_.size())]};
        case command_kind<SetInput>(): return next_input();
        case command_kind<Carve>(): return Carve{next_pixel(), numbers_.next_signed()};
        case command_kind<Fill>(): return Fill{next_pixel(), numbers_.next_signed()};
        case command_kind<Shatter>():
            return Shatter{{numbers_.next_signed(), numbers_.next_signed(), numbers_.next_signed(),
                            numbers_.next_signed()}};
        case command_kind<Shoot>():
            return Shoot{next_vector(), next_vector(), static_cast<WeaponIndex>(numbers_.next_signed())};
        case command_kind<Restart>(): return Restart{};
        default: throw InputError("a command is of an unknown kind");
    }
}

Join CommandReader::next_join() {
    Join join{players_[read_index(numbers_, players_.size())]};
    join.team = numbers_.next_signed();
    const bool is_placed = numbers_.next_signed() != 0;
    const Pixel at = next_pixel();
    if (is_placed) join.at = at;
    return join;
}

SetInput CommandReader::next_input() {
    const std::size_t player = read_index(numbers_, players_.size());
    InputFields& fields = last_inputs_[player];
    const std::int32_t changed = numbers_.next_signed();
    for (std::size_t field = 0; field < fields.size(); ++field) {
        if ((changed >> field & 1) != 0) fields[field] = wrapping_sum(fields[field], numbers_.next_signed());
    }
    return {players_[player], input_of_fields(fields)};
}

Pixel CommandReader::next_pixel() {
    return {numbers_.next_signed(), numbers_.next_signed()};
}

Vec2 CommandReader::next_vector() {
    return {std::bit_cast<float>(numbers_.next_signed()), std::bit_cast<float>(numbers_.next_signed())};
}

}  // namespace rubble
