#include "common/recording/input_track.h"

#include <utility>

#include "common/protocol/flat.h"
#include "common/recording/command_codec.h"
#include "common/recording/v1/segment.h"
#include "schema/recording_generated.h"

namespace rubble {
namespace {

constexpr std::size_t max_segment_commands = 1 << 20;

Bytes encode_hash_bytes(std::span<const InputTick> ticks) {
    Bytes bytes;
    for (std::size_t subsystem = 0; subsystem < subsystem_names.size(); ++subsystem) {
        std::uint64_t before = 0;
        for (const InputTick& tick : ticks) {
            const std::uint64_t hash = tick.hashes.subsystems[subsystem];
            bytes.push_back(static_cast<std::uint8_t>(hash ^ std::exchange(before, hash)));
        }
    }
    return bytes;
}

/// A later build may have more subsystems, which are left unread.
void decode_hashes(const fb::recording::Inputs& inputs, std::span<InputTick> ticks) {
    const ByteView bytes = flat::read_bytes(inputs.hash_bytes());
    const std::size_t subsystems = inputs.last_hashes()->size();
    if (subsystems < subsystem_names.size() || bytes.size() != subsystems * ticks.size()) {
        throw InputError("the hashes do not fit the ticks");
    }
    for (std::size_t subsystem = 0; subsystem < subsystem_names.size(); ++subsystem) {
        std::uint8_t lowest = 0;
        for (std::size_t tick = 0; tick + 1 < ticks.size(); ++tick) {
            lowest ^= bytes[subsystem * ticks.size() + tick];
            ticks[tick].hashes.subsystems[subsystem] = lowest;
            ticks[tick].known_bits = 0xFF;
        }
    }
    auto& last = ticks.back().hashes.subsystems;
    std::memcpy(last.data(), inputs.last_hashes()->Data(), sizeof last);
}

void read_command_record(CommandReader& reader, VarintReader& numbers, InputTick& tick) {
    const std::int32_t kind = numbers.next_signed();
    VarintReader fields(numbers.take(read_index(numbers, INT32_MAX)));
    std::optional<Command> command = reader.read_record(kind, fields);
    if (!command || !fields.done()) tick.is_partial = true;
    if (command) tick.commands.push_back(std::move(*command));
}

}  // namespace

Bytes encode_inputs(std::span<const InputTick> ticks) {
    CommandWriter writer;
    Bytes numbers;
    for (const InputTick& tick : ticks) {
        put_signed_varint(numbers, static_cast<std::int32_t>(tick.commands.size()));
        for (const Command& command : tick.commands) {
            const ByteView fields = writer.fields_of(command);
            put_signed_varint(numbers, static_cast<std::int32_t>(command.index()));
            put_signed_varint(numbers, static_cast<std::int32_t>(fields.size()));
            numbers.insert(numbers.end(), fields.begin(), fields.end());
        }
    }
    const auto& last = ticks.back().hashes.subsystems;

    flat::Builder builder;
    const auto players = builder.CreateVectorOfStrings(writer.players());
    const auto commands = builder.CreateVector(numbers);
    const auto hash_bytes = builder.CreateVector(encode_hash_bytes(ticks));
    const auto last_hashes = builder.CreateVector(last.data(), last.size());
    return flat::finish(builder,
                        fb::recording::CreateInputs(builder, players, commands, hash_bytes, last_hashes));
}

std::vector<InputTick> decode_inputs(ByteView content, Tick tick_count, bool is_v1) {
    const auto& inputs = flat::verified<fb::recording::Inputs>(content, "an inputs block");
    auto players = flat::read_list(
        inputs.players(), max_segment_commands,
        [](const flatbuffers::String& name) { return flat::read_text(&name, max_recorded_name_bytes); });
    CommandReader reader(std::move(players));
    VarintReader numbers(flat::read_bytes(inputs.commands()));
    std::vector<InputTick> ticks(tick_count);
    std::size_t allowance = max_segment_commands;
    for (InputTick& tick : ticks) {
        for (std::size_t left = read_index(numbers, allowance + 1); left > 0; --left, --allowance) {
            if (is_v1) {
                tick.commands.push_back(v1::read_command(reader, numbers));
            } else {
                read_command_record(reader, numbers, tick);
            }
        }
    }
    decode_hashes(inputs, ticks);
    return ticks;
}

std::vector<std::string_view> differing_subsystems(const InputTick& a, const InputTick& b) {
    std::vector<std::string_view> names;
    for (std::size_t which = 0; which < subsystem_names.size(); ++which) {
        const std::uint64_t differences = a.hashes.subsystems[which] ^ b.hashes.subsystems[which];
        if ((differences & a.known_bits & b.known_bits) != 0) names.push_back(subsystem_names[which]);
    }
    return names;
}

}  // namespace rubble
