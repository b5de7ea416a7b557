#include "common/protocol/world_codec.h"

#include "common/core/text.h"
#include "common/world/limits.h"

namespace rubble {
namespace {

constexpr std::size_t max_read_edits = 1 << 22;
constexpr std::size_t max_read_events = 1 << 18;

static_assert(static_cast<int>(fb::EventType::MAX) == static_cast<int>(last_event_type));
static_assert(static_cast<int>(fb::EditKind::MAX) == static_cast<int>(EditKind::restore));

Edit read_edit(const fb::Edit& from) {
    if (from.kind() > fb::EditKind::MAX) throw InputError("an edit is of an unknown kind");
    // World::apply() ignores an edit that is out of range.
    return {static_cast<EditKind>(from.kind()), {from.x(), from.y()}, from.radius(), from.layer()};
}

Event read_event(const fb::Event& from) {
    const auto near = [](int coordinate) {
        return std::clamp(coordinate, -2 * max_coordinate_px, 2 * max_coordinate_px);
    };
    return {.tick = from.tick(),
            .type = static_cast<EventType>(from.type()),
            .player = flat::read_text(from.player(), max_event_text_bytes),
            .by = flat::read_text(from.by(), max_event_text_bytes),
            .at = {near(from.x()), near(from.y())},
            .amount = from.amount(),
            .text = flat::read_text(from.text(), max_event_text_bytes)};
}

void check_world_state(const fb::WorldState& state, const World& world) {
    const std::size_t chunks = flatbuffers::VectorLength(state.chunks());
    bool fits = flatbuffers::VectorLength(state.rows()) == chunks * chunk_side_px &&
                flatbuffers::VectorLength(state.broken_cells()) == world.broken_cells().size();
    for (flatbuffers::uoffset_t i = 0; i < chunks; ++i) {
        fits = fits && state.chunks()->Get(i) < world.terrain().chunks().size();
    }
    if (!fits) throw InputError("the terrain and tiles do not fit the level");
}

}  // namespace

flatbuffers::Offset<FlatEdits> write_edits(flat::Builder& builder, std::span<const Edit> edits) {
    return flat::write_list(builder, edits, [](const Edit& edit) {
        return fb::Edit(edit.at.x, edit.at.y, edit.radius_px, edit.layer,
                        static_cast<fb::EditKind>(edit.kind));
    });
}

std::vector<Edit> read_edits(const FlatEdits* edits) {
    return flat::read_list(edits, max_read_edits, read_edit);
}

flatbuffers::Offset<FlatEvents> write_events(flat::Builder& builder, std::span<const Event> events) {
    const auto write_cut = [&](std::string_view text) {
        return flat::write_text(builder, cut_to(text, max_event_text_bytes));
    };
    return flat::write_list(builder, events, [&](const Event& event) {
        const auto player = write_cut(event.player);
        const auto by = write_cut(event.by);
        const auto text = write_cut(event.text);
        return fb::CreateEvent(builder, event.tick, static_cast<fb::EventType>(event.type), player, by,
                               event.at.x, event.at.y, event.amount, text);
    });
}

std::vector<Event> read_events(const FlatEvents* events) {
    std::vector<Event> result = flat::read_list(events, max_read_events, read_event);
    std::erase_if(result, [](const Event& event) { return event.type > last_event_type; });
    return result;
}

flatbuffers::Offset<fb::WorldState> write_chunks(flat::Builder& builder, const World& world,
                                                 const std::vector<std::uint32_t>& chunks) {
    std::vector<std::uint64_t> rows;
    rows.reserve(chunks.size() * chunk_side_px);
    for (const std::uint32_t index : chunks) {
        const Chunk& chunk = world.terrain().chunks()[index];
        rows.insert(rows.end(), chunk.begin(), chunk.end());
    }
    return fb::CreateWorldStateDirect(builder, &chunks, &rows, &world.broken_cells());
}

flatbuffers::Offset<fb::WorldState> write_world(flat::Builder& builder, const World& world) {
    const std::span<const Chunk> original = world.level().terrain.chunks();
    std::vector<std::uint32_t> changed;
    for (std::uint32_t index = 0; index < original.size(); ++index) {
        if (world.terrain().chunks()[index] != original[index]) changed.push_back(index);
    }
    return write_chunks(builder, world, changed);
}

void read_chunks(const fb::WorldState& state, World& world) {
    check_world_state(state, world);
    for (std::size_t i = 0; i < flatbuffers::VectorLength(state.chunks()); ++i) {
        Chunk chunk;
        // The verifier does not check that a vector of 64-bit numbers is aligned.
        std::memcpy(chunk.data(), state.rows()->Data() + i * sizeof chunk, sizeof chunk);
        world.set_terrain_chunk(state.chunks()->Get(static_cast<flatbuffers::uoffset_t>(i)), chunk);
    }
    world.set_broken_cells(flat::read_bytes(state.broken_cells()));
}

void read_world(const fb::WorldState& state, World& world) {
    check_world_state(state, world);
    world.apply({.kind = EditKind::restore});
    read_chunks(state, world);
}

}  // namespace rubble
