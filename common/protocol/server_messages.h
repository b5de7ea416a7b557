#pragma once

#include <variant>

#include "common/protocol/encoding.h"
#include "common/protocol/packed_paint.h"
#include "common/protocol/snapshot.h"
#include "common/protocol/update.h"

// The reliable messages from the server. schema/wire.fbs describes each.
namespace rubble {

/// A hash of the encoded setup.
using LevelId = std::uint64_t;

struct LevelOffer {
    LevelId level_id = 0;
    Bytes setup;
    bool operator==(const LevelOffer&) const = default;
};

struct MatchStart {
    Epoch epoch = 0;
    LevelId level_id = 0;
    std::string name;
    Update status;
    Layout layout = Layout::current();
    /// All that the client may see.
    std::vector<AttributeChange> attributes;
    Bytes cues;
    bool operator==(const MatchStart&) const = default;
};

struct Ground {
    bool whole = false;
    Bytes state;
    bool operator==(const Ground&) const = default;
};

struct Final {
    View view;
    std::uint64_t hash = 0;
    bool operator==(const Final&) const = default;
};

struct AttributeUpdate {
    Tick tick = 0;
    std::vector<AttributeChange> changes;
    /// For apply_cue_changes().
    Bytes cues;
    bool operator==(const AttributeUpdate&) const = default;
};

/// The first stands for a message that only a later version knows.
using ServerMessage =
    std::variant<std::monostate, LevelOffer, MatchStart, Ground, Update, Final, AttributeUpdate>;

Bytes encode_server_message(const ServerMessage& message, Encoding encoding);

/// Throws InputError. The views in it are still to be checked against the level.
ServerMessage decode_server_message(ByteView bytes);

/// With a packer, the paint is packed.
Ground whole_ground(const World& world, PaintPacker* packer = nullptr);
Ground partial_ground(const World& world, const std::vector<std::uint32_t>& chunks,
                      PaintPacker* packer = nullptr);

/// Throws InputError.
void apply_ground(const Ground& ground, World& world);

}  // namespace rubble
