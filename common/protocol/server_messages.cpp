#include "common/protocol/server_messages.h"

#include "common/core/compression.h"
#include "common/protocol/edit_codec.h"
#include "common/protocol/event_codec.h"
#include "common/protocol/value_codec.h"
#include "common/protocol/view_codec.h"
#include "common/protocol/world_codec.h"
#include "common/world/limits.h"
#include "schema/wire_generated.h"

namespace rubble {
namespace {

constexpr std::size_t usual_message_bytes = 512;
constexpr std::size_t least_compressed_bytes = 200;
constexpr std::size_t max_unpacked_message_bytes = 64 << 20;
/// Messages are compressed on the tick's thread, so speed counts for more than size.
constexpr int message_compression_level = 1;

template <typename Body>
Bytes finish_server_message(flat::Builder& builder, flatbuffers::Offset<Body> body) {
    return flat::finish(
        builder, fb::CreateServerMessage(builder, fb::ServerBodyTraits<Body>::enum_value, body.Union()));
}

/// Writes the body of each kind of message.
struct BodyWriter {
    flat::Builder& builder;

    auto operator()(const Update& update) const {
        const auto changes = write_status(builder, update.changes);
        const auto left = flat::write_list(builder, update.left_slots, [](Slot slot) { return slot; });
        const auto removed = flat::write_list(
            builder, update.removed_keys, [&](const std::string& key) { return builder.CreateString(key); });
        const auto records = flat::write_bytes(builder, encode_edits(update.edits));
        const auto events = write_events(builder, update.events);
        const auto ground = flat::write_bytes(builder, update.ground);
        return fb::CreateUpdate(builder, changes, left, removed, events, update.checksum, records, ground);
    }

    auto operator()(const LevelOffer& offer) const {
        return fb::CreateLevelOfferDirect(builder, offer.level_id, &offer.setup);
    }

    auto operator()(const MatchStart& start) const {
        const auto name = flat::write_text(builder, start.name);
        const auto status = (*this)(start.status);
        const auto tables = write_layout(builder, start.layout);
        const auto attributes = write_attribute_changes(builder, start.attributes);
        return fb::CreateMatchStart(builder, start.epoch, start.level_id, name, status, tables, attributes,
                                    flat::write_bytes(builder, start.cues));
    }

    auto operator()(const Ground& ground) const {
        return fb::CreateGroundDirect(builder, ground.whole, &ground.state);
    }

    auto operator()(const Final& last) const {
        const auto view = write_view(builder, last.view, Layout::current());
        return fb::CreateFinal(builder, view, last.hash, write_layout(builder, Layout::current()));
    }

    auto operator()(const AttributeUpdate& update) const {
        const auto changes = write_attribute_changes(builder, update.changes);
        return fb::CreateAttributeUpdate(builder, update.tick, changes,
                                         flat::write_bytes(builder, update.cues));
    }

    auto operator()(std::monostate /*unknown*/) const { return flatbuffers::Offset<std::monostate>(); }
};

Bytes encode_uncompressed(const ServerMessage& message, Encoding encoding) {
    flat::Builder builder(usual_message_bytes);
    const auto* update = std::get_if<Update>(&message);
    if (update != nullptr && update->is_short && encoding == Encoding::packed) {
        const auto records = flat::write_bytes(builder, encode_edits(update->edits));
        const auto events = write_events(builder, update->events);
        return finish_server_message(
            builder, fb::CreateShortUpdate(builder, update->changes.tick, update->changes.edit_count, records,
                                           events));
    }
    return std::visit(
        [&](const auto& body) { return finish_server_message(builder, BodyWriter{builder}(body)); }, message);
}

Bytes copy_of(const flatbuffers::Vector<std::uint8_t>* bytes) {
    const ByteView view = flat::read_bytes(bytes);
    return {view.begin(), view.end()};
}

Update read_update(const fb::Update& from) {
    Update update{.changes = read_status(*from.changes()),
                  .left_slots = copy_of(from.left_slots()),
                  .removed_keys = flat::read_list(
                      from.removed_keys(), max_published_values,
                      [](const auto& key) { return flat::read_text(&key, max_value_key_bytes); }),
                  .edits = decode_edits(flat::read_bytes(from.edit_records())),
                  .events = read_events(from.events()),
                  .checksum = from.checksum(),
                  .ground = copy_of(from.ground())};
    if (update.left_slots.size() > max_characters) throw InputError("more players left than there are");
    return update;
}

ServerMessage read_server_body(const fb::ServerMessage& message) {
    if (const auto* offer = message.body_as_LevelOffer()) {
        return LevelOffer{offer->level_id(), copy_of(offer->setup())};
    }
    if (const auto* start = message.body_as_MatchStart()) {
        return MatchStart{start->epoch(),
                          start->level_id(),
                          flat::read_text(start->name(), max_name_bytes),
                          read_update(*start->status()),
                          read_layout(start->tables()),
                          read_attribute_changes(start->attributes()),
                          copy_of(start->cues())};
    }
    if (const auto* ground = message.body_as_Ground())
        return Ground{ground->whole(), copy_of(ground->state())};
    if (const auto* update = message.body_as_Update()) return read_update(*update);
    if (const auto* update = message.body_as_ShortUpdate()) {
        return Update{.changes = {.tick = update->tick(), .edit_count = update->edit_count()},
                      .edits = decode_edits(flat::read_bytes(update->edit_records())),
                      .events = read_events(update->events()),
                      .is_short = true};
    }
    if (const auto* last = message.body_as_Final())
        return Final{read_unchecked_view(*last->view(), read_layout(last->tables())), last->hash()};
    if (const auto* update = message.body_as_AttributeUpdate())
        return AttributeUpdate{update->tick(), read_attribute_changes(update->changes()),
                               copy_of(update->cues())};
    return {};
}

}  // namespace

Bytes encode_server_message(const ServerMessage& message, Encoding encoding) {
    Bytes plain = encode_uncompressed(message, encoding);
    const bool has_frame =
        std::holds_alternative<LevelOffer>(message) || std::holds_alternative<Ground>(message);
    if (encoding == Encoding::plain || has_frame || plain.size() < least_compressed_bytes) return plain;
    const Bytes frame = compress(plain, message_compression_level);
    flat::Builder builder(frame.size() + usual_message_bytes);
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

Ground whole_ground(const World& world, PaintPacker* packer) {
    flat::Builder builder;
    return {true,
            compress(flat::finish(builder, write_world(builder, world, packer)), message_compression_level)};
}

Ground partial_ground(const World& world, const std::vector<std::uint32_t>& chunks, PaintPacker* packer) {
    flat::Builder builder;
    return {false, compress(flat::finish(builder, write_chunks(builder, world, chunks, packer)),
                            message_compression_level)};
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
