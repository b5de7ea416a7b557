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

/// Leaves only how a chunk differs from what the level and the paint suggest, or undoes that.
void toggle_expected(Chunk& bits, std::size_t index, const Level& level, const Coats& coats) {
    const Mask painted = coats.pixels_where(level.terrain.chunk_rect(index),
                                            [](Color color) { return color != coat::hollow; });
    for (std::size_t row = 0; row < bits.size(); ++row)
        bits[row] ^= level.terrain.chunks()[index][row] | painted.chunks()[0][row];
}

}  // namespace

flatbuffers::Offset<fb::WorldState> write_parts(flat::Builder& builder, WorldParts parts,
                                                PaintPacker* packer) {
    Bytes packed_paint;
    Coats packed_coats;
    if (packer != nullptr) {
        std::swap(packed_coats, parts.additions.paint.coats);
        packed_paint = packer->pack(packed_coats, parts.level.terrain.area());
    }
    std::vector<std::uint32_t> numbers;
    std::vector<std::uint64_t> rows;
    rows.reserve(parts.chunks.size() * chunk_side_px);
    for (const auto& [index, chunk] : parts.chunks) {
        Chunk bits = *chunk;
        if (!packed_paint.empty()) toggle_expected(bits, index, parts.level, packed_coats);
        numbers.push_back(index);
        rows.insert(rows.end(), bits.begin(), bits.end());
    }
    std::vector<Edit> asset_edits;
    asset_edits.reserve(parts.assets.size());
    for (const auto& assets : parts.assets)
        asset_edits.push_back({.kind = EditKind::add_assets, .assets = assets});
    const Bytes asset_records = encode_edits(asset_edits);
    const Bytes additions = encode_additions(parts.additions);
    const auto unless_empty = [](const Bytes& bytes) { return bytes.empty() ? nullptr : &bytes; };
    return fb::CreateWorldStateDirect(builder, &numbers, &rows, &parts.broken_cells,
                                      unless_empty(asset_records), unless_empty(additions),
                                      unless_empty(packed_paint));
}

flatbuffers::Offset<fb::WorldState> write_chunks(flat::Builder& builder, const World& world,
                                                 const std::vector<std::uint32_t>& chunks,
                                                 PaintPacker* packer) {
    WorldParts parts{world.level(), {}, world.broken_cells(), world.additions(), world.added_assets()};
    for (const std::uint32_t index : chunks)
        parts.chunks.emplace_back(index, &world.terrain().chunks()[index]);
    return write_parts(builder, std::move(parts), packer);
}

flatbuffers::Offset<fb::WorldState> write_world(flat::Builder& builder, const World& world,
                                                PaintPacker* packer) {
    const std::span<const Chunk> original = world.level().terrain.chunks();
    std::vector<std::uint32_t> changed;
    for (const std::uint32_t index : world.edited_chunks()) {
        if (world.terrain().chunks()[index] != original[index]) changed.push_back(index);
    }
    std::ranges::sort(changed);
    return write_chunks(builder, world, changed, packer);
}

void read_chunks(const fb::WorldState& state, World& world) {
    check_world_state(state, world);
    Additions additions = decode_additions(flat::read_bytes(state.additions()), world);
    const ByteView packed_paint = flat::read_bytes(state.packed_paint());
    if (!packed_paint.empty()) additions.paint.coats = unpack_paint(packed_paint, world.terrain().area());
    for (std::size_t i = 0; i < flatbuffers::VectorLength(state.chunks()); ++i) {
        Chunk chunk;
        // The verifier does not check that a vector of 64-bit numbers is aligned.
        std::memcpy(chunk.data(), state.rows()->Data() + i * sizeof chunk, sizeof chunk);
        const std::uint32_t index = state.chunks()->Get(static_cast<flatbuffers::uoffset_t>(i));
        if (!packed_paint.empty()) toggle_expected(chunk, index, world.level(), additions.paint.coats);
        world.set_terrain_chunk(index, chunk);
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
