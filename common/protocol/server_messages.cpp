#include "common/protocol/server_messages.h"

#include "common/core/compression.h"
#include "common/protocol/view_codec.h"
#include "common/protocol/world_codec.h"
#include "common/world/limits.h"
#include "schema/wire_generated.h"

namespace rubble {
namespace {

constexpr std::size_t least_compressed_bytes = 200;
constexpr std::size_t max_unpacked_message_bytes = 64 << 20;
/// The tick's thread does it, so speed counts for more than size.
constexpr int message_compression_level = 1;

template <typename Body>
Bytes finish_server_message(flat::Builder& builder, flatbuffers::Offset<Body> body) {
    return flat::finish(
        builder, fb::CreateServerMessage(builder, fb::ServerBodyTraits<Body>::enum_value, body.Union()));
}

auto write_body(flat::Builder& builder, const Update& update) {
    const auto changes = write_view(builder, update.changes);
    const auto left = flat::write_list(builder, update.left_slots, [](Slot slot) { return slot; });
    const auto removed = flat::write_list(builder, update.removed_keys,
                                          [&](const std::string& key) { return builder.CreateString(key); });
    const auto edits = write_edits(builder, update.edits);
    const auto events = write_events(builder, update.events);
    return fb::CreateUpdate(builder, changes, left, removed, edits, events, update.checksum);
}

auto write_body(flat::Builder& builder, const LevelOffer& offer) {
    return fb::CreateLevelOfferDirect(builder, offer.level_id, &offer.setup);
}

auto write_body(flat::Builder& builder, const MatchStart& start) {
    const auto name = flat::write_text(builder, start.name);
    return fb::CreateMatchStart(builder, start.epoch, start.level_id, name,
                                write_body(builder, start.status));
}

auto write_body(flat::Builder& builder, const Ground& ground) {
    return fb::CreateGroundDirect(builder, ground.whole, &ground.state);
}

auto write_body(flat::Builder& builder, const Final& last) {
    return fb::CreateFinal(builder, write_view(builder, last.view), last.hash);
}

auto write_body(flat::Builder& /*builder*/, std::monostate) {
    return flatbuffers::Offset<std::monostate>();
}

Bytes copy_of(const flatbuffers::Vector<std::uint8_t>* bytes) {
    const ByteView view = flat::read_bytes(bytes);
    return {view.begin(), view.end()};
}

Update read_update(const fb::Update& from) {
    Update update{
        .changes = read_unchecked_view(*from.changes()),
        .left_slots = copy_of(from.left_slots()),
        .removed_keys = flat::read_list(from.removed_keys(), max_published_values,
                                        [](const auto& key) { return flat::read_text(&key, max_key_bytes); }),
        .edits = read_edits(from.edits()),
        .events = read_events(from.events()),
        .checksum = from.checksum()};
    if (update.left_slots.size() > max_characters) throw InputError("more players left than there are");
    return update;
}

ServerMessage read_server_body(const fb::ServerMessage& message) {
    if (const auto* offer = message.body_as_LevelOffer()) {
        return LevelOffer{offer->level_id(), copy_of(offer->setup())};
    }
    if (const auto* start = message.body_as_MatchStart()) {
        return MatchStart{start->epoch(), start->level_id(), flat::read_text(start->name(), max_name_bytes),
                          read_update(*start->status())};
    }
    if (const auto* ground = message.body_as_Ground())
        return Ground{ground->whole(), copy_of(ground->state())};
    if (const auto* update = message.body_as_Update()) return read_update(*update);
    if (const auto* last = message.body_as_Final())
        return Final{read_unchecked_view(*last->view()), last->hash()};
    return {};
}

}  // namespace

Bytes encode_server_message(const ServerMessage& message, Encoding encoding) {
    flat::Builder builder;
    Bytes plain = std::visit(
        [&](const auto& body) { return finish_server_message(builder, write_body(builder, body)); }, message);
    const bool has_frame =
        std::holds_alternative<LevelOffer>(message) || std::holds_alternative<Ground>(message);
    if (encoding == Encoding::plain || has_frame || plain.size() < least_compressed_bytes) return plain;
    const Bytes frame = compress(plain, message_compression_level);
    builder.Clear();
    Bytes packed = finish_server_message(builder, fb::CreateCompressedDirect(builder, &frame));
    return packed.size() < plain.size() ? std::move(packed) : std::move(plain);
}

ServerMessage decode_server_message(ByteView bytes) {
    const auto& message = flat::verified<fb::ServerMessage>(bytes, "a message");
    const auto* compressed = message.body_as_Compressed();
    if (compressed == nullptr) return read_server_body(message);
    const Bytes inner = decompress(flat::read_bytes(compressed->message()), max_unpacked_message_bytes);
    return read_server_body(flat::verified<fb::ServerMessage>(inner, "a compressed message"));
}

Ground whole_ground(const World& world) {
    flat::Builder builder;
    return {true, compress(flat::finish(builder, write_world(builder, world)), message_compression_level)};
}

Ground partial_ground(const World& world, const std::vector<std::uint32_t>& chunks) {
    flat::Builder builder;
    return {false,
            compress(flat::finish(builder, write_chunks(builder, world, chunks)), message_compression_level)};
}

void apply_ground(const Ground& ground, World& world) {
    const Bytes bytes = decompress(ground.state, max_unpacked_message_bytes);
    const auto& state = flat::verified<fb::WorldState>(bytes, "the terrain");
    if (ground.whole) {
        read_world(state, world);
    } else {
        read_chunks(state, world);
    }
}

}  // namespace rubble
