#pragma once

#include <variant>

#include "common/protocol/server_messages.h"
#include "common/world/fields/input_fields.h"

// All that a client can say. schema/wire.fbs describes each message, and the decoders throw InputError.
namespace rubble {

/// A secret that the client makes up, and that gets it its character back.
using Ticket = std::array<std::uint8_t, 32>;

struct Hello {
    std::string name;
    bool spectate = false;
    int team = 0;
    Encoding encoding = Encoding::plain;
    std::optional<Ticket> ticket;
    LevelId level_id = 0;
    bool reads_packed_paint = false;
    bool takes_unacked_baselines = false;
    bool operator==(const Hello&) const = default;
};

Bytes encode_hello(const Hello& hello);
/// The name may be any bytes.
Hello decode_hello(ByteView bytes);

struct Ready {
    bool operator==(const Ready&) const = default;
};

struct Repair {
    std::vector<std::uint32_t> band_checksums;
    bool operator==(const Repair&) const = default;
};

struct Resync {
    bool operator==(const Resync&) const = default;
};

/// For the rules. What the decoder returns has passed the checks in arguments.h.
struct CommandMessage {
    std::string name;
    std::string args;
    std::uint32_t number = 0;

    bool operator==(const CommandMessage&) const = default;
};

/// The first stands for a message that only a later version knows.
using ClientMessage = std::variant<std::monostate, Ready, Repair, Resync, CommandMessage>;

Bytes encode_client_message(const ClientMessage& message);
ClientMessage decode_client_message(ByteView bytes);

inline constexpr std::size_t max_input_ticks = 64;

struct Inputs {
    Epoch epoch = 0;
    std::uint32_t edit_count = 0;
    Tick first_tick = 0;
    /// One for each tick, and at most max_input_ticks.
    std::vector<Input> inputs;
    std::optional<Pixel> focus;
    bool operator==(const Inputs&) const = default;
};

Bytes encode_inputs(const Inputs& inputs);
Inputs decode_inputs(ByteView bytes);

}  // namespace rubble
