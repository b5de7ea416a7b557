#include "common/recording/command_codec.h"

#include <bit>
#include <utility>

#include "common/world/arguments.h"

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
    InputFields fields{};
    for (std::size_t i = 0; i < fields.size(); ++i) fields[i] = input_fields[i].get(input);
    return fields;
}

Input input_of_fields(const InputFields& fields) {
    Input input;
    for (std::size_t i = 0; i < fields.size(); ++i) input_fields[i].set(input, fields[i]);
    return input;
}

// The values in braces are read from left to right, which the language promises.
Pixel read_pixel(VarintReader& fields) {
    return {fields.next_signed(), fields.next_signed()};
}

Vec2 read_vector(VarintReader& fields) {
    return {std::bit_cast<float>(fields.next_signed()), std::bit_cast<float>(fields.next_signed())};
}

std::string read_command_name(VarintReader& fields) {
    std::string name(text_of(fields.take(read_index(fields, max_command_name_bytes + 1))));
    check_command_name(name);
    return name;
}

std::string read_arguments(VarintReader& fields) {
    return canonical_arguments(text_of(fields.take(read_index(fields, max_arguments_bytes + 1))));
}

}  // namespace

ByteView CommandWriter::fields_of(const Command& command) {
    numbers_.clear();
    std::visit([this](const auto& one) { this->put_fields(one); }, command);
    return numbers_;
}

void CommandWriter::put_text(std::string_view text) {
    put({static_cast<std::int32_t>(text.size())});
    numbers_.insert(numbers_.end(), text.begin(), text.end());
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
    if (!join.account.empty() || join.is_bot) put_text(join.account.substr(0, max_recorded_name_bytes));
    if (join.is_bot) put({1});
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

void CommandWriter::put_fields(const PlayerCommand& command) {
    put_player(command.player);
    put_text(command.name);
    put_text(command.args);
}

void CommandWriter::put_fields(const Signal& signal) {
    put_text(signal.name);
    put_text(signal.args);
}

CommandReader::CommandReader(std::vector<std::string> players)
    : players_(std::move(players)), last_inputs_(players_.size()) {}

std::optional<Command> CommandReader::read(std::int32_t kind, VarintReader& fields) {
    switch (static_cast<std::size_t>(kind)) {
        case command_kind<Join>(): return read_join(fields);
        case command_kind<Leave>(): return Leave{read_player(fields)};
        case command_kind<SetInput>(): return read_input(fields);
        case command_kind<Carve>(): return Carve{read_pixel(fields), fields.next_signed()};
        case command_kind<Fill>(): return Fill{read_pixel(fields), fields.next_signed()};
        case command_kind<Shatter>():
            return Shatter{
                {fields.next_signed(), fields.next_signed(), fields.next_signed(), fields.next_signed()}};
        case command_kind<Shoot>():
            return Shoot{read_vector(fields), read_vector(fields),
                         static_cast<WeaponIndex>(fields.next_signed())};
        case command_kind<Restart>(): return Restart{};
        case command_kind<PlayerCommand>():
            return PlayerCommand{read_player(fields), read_command_name(fields), read_arguments(fields)};
        case command_kind<Signal>(): return Signal{read_command_name(fields), read_arguments(fields)};
        default: return std::nullopt;
    }
}

std::optional<Command> CommandReader::read_record(std::int32_t kind, VarintReader& fields) {
    std::optional<Command> command = read(kind, fields);
    Join* join = command ? std::get_if<Join>(&*command) : nullptr;
    if (join != nullptr && !fields.done())
        join->account = text_of(fields.take(read_index(fields, max_recorded_name_bytes + 1)));
    if (join != nullptr && !fields.done()) join->is_bot = fields.next_signed() != 0;
    return command;
}

const std::string& CommandReader::read_player(VarintReader& fields) const {
    return players_[read_index(fields, players_.size())];
}

Join CommandReader::read_join(VarintReader& fields) const {
    Join join{read_player(fields)};
    join.team = fields.next_signed();
    const bool is_placed = fields.next_signed() != 0;
    const Pixel at = read_pixel(fields);
    if (is_placed) join.at = at;
    return join;
}

SetInput CommandReader::read_input(VarintReader& fields) {
    const std::size_t player = read_index(fields, players_.size());
    InputFields& held = last_inputs_[player];
    const std::int32_t changed = fields.next_signed();
    for (std::size_t field = 0; field < held.size(); ++field) {
        if ((changed >> field & 1) != 0) held[field] = wrapping_sum(held[field], fields.next_signed());
    }
    return {players_[player], input_of_fields(held)};
}

}  // namespace rubble
