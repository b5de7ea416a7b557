#include "common/protocol/world_codec.h"

#include <algorithm>
#include <cstring>
#include <utility>

#include "common/protocol/additions_codec.h"
#include "common/protocol/edit_codec.h"

namespace rubble {
namespace {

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

flatbuffers::Offset<fb::WorldState> write_chunks(flat::Builder& builder, const World& world,
                                                 const std::vector<std::uint32_t>& chunks) {
    std::vector<std::uint64_t> rows;
    rows.reserve(chunks.size() * chunk_side_px);
    for (const std::uint32_t index : chunks) {
        const Chunk& chunk = world.terrain().chunks()[index];
        rows.insert(rows.end(), chunk.begin(), chunk.end());
    }
    std::vector<Edit> asset_edits;
    for (const auto& assets : world.added_assets())
        asset_edits.push_back({.kind = EditKind::add_assets, .assets = assets});
    const Bytes asset_records = encode_edits(asset_edits);
    const Bytes additions = encode_additions(world.additions());
    return fb::CreateWorldStateDirect(builder, &chunks, &rows, &world.broken_cells(),
                                      asset_records.empty() ? nullptr : &asset_records,
                                      additions.empty() ? nullptr : &additions);
}

flatbuffers::Offset<fb::WorldState> write_world(flat::Builder& builder, const World& world) {
    const std::span<const Chunk> original = world.level().terrain.chunks();
    std::vector<std::uint32_t> changed;
    for (const std::uint32_t index : world.edited_chunks()) {
        if (world.terrain().chunks()[index] != original[index]) changed.push_back(index);
    }
    std::ranges::sort(changed);
    return write_chunks(builder, world, changed);
}

void read_chunks(const fb::WorldState& state, World& world) {
    check_world_state(state, world);
    Additions additions = decode_additions(flat::read_bytes(state.additions()), world);
    for (std::size_t i = 0; i < flatbuffers::VectorLength(state.chunks()); ++i) {
        Chunk chunk;
        // The verifier does not check that a vector of 64-bit numbers is aligned.
        std::memcpy(chunk.data(), state.rows()->Data() + i * sizeof chunk, sizeof chunk);
        world.set_terrain_chunk(state.chunks()->Get(static_cast<flatbuffers::uoffset_t>(i)), chunk);
    }
    world.set_tiles_and_additions(flat::read_bytes(state.broken_cells()), std::move(additions));
    std::vector<std::shared_ptr<const Assets>> assets;
    for (const Edit& edit : decode_edits(flat::read_bytes(state.asset_edits())))
        assets.push_back(edit.assets);
    world.set_added_assets(assets);
}

void read_world(const fb::WorldState& state, World& world) {
    check_world_state(state, world);
    world.apply({.kind = EditKind::restore});
    read_chunks(state, world);
}

}  // namespace rubble
