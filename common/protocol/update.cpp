#include "common/protocol/update.h"

#include <algorithm>

#include "common/world/limits.h"

namespace rubble {
namespace {

using NamesBySlot = std::array<const std::string*, max_characters>;

NamesBySlot names_by_slot(const View& view) {
    NamesBySlot names{};
    for (const CharacterView& character : view.characters) names[character.slot] = &character.name;
    return names;
}

bool is_listed(const CharacterView& character, const NamesBySlot& names) {
    return names[character.slot] != nullptr && *names[character.slot] == character.name;
}

}  // namespace

Update status_update(const View& status, const View& view) {
    Update update{{.tick = view.tick, .edit_count = view.edit_count, .round = view.round}};
    const NamesBySlot before = names_by_slot(status);
    const NamesBySlot after = names_by_slot(view);
    for (const CharacterView& character : status.characters) {
        if (!is_listed(character, after)) update.left_slots.push_back(character.slot);
    }
    for (const CharacterView& character : view.characters) {
        if (!is_listed(character, before))
            update.changes.characters.push_back({character.slot, character.name});
    }
    for (const auto& [key, value] : status.values) {
        if (!view.values.contains(key)) update.removed_keys.push_back(key);
    }
    for (const auto& [key, value] : view.values) {
        const auto old = status.values.find(key);
        if (old == status.values.end() || old->second != value) update.changes.values.emplace(key, value);
    }
    return update;
}

void apply_status(const Update& update, View& status) {
    status.tick = update.changes.tick;
    status.edit_count = update.changes.edit_count;
    if (update.is_short) return;
    status.round = update.changes.round;
    const auto vacate = [&](Slot slot) {
        std::erase_if(status.characters,
                      [&](const CharacterView& character) { return character.slot == slot; });
    };
    std::for_each(update.left_slots.begin(), update.left_slots.end(), vacate);
    for (const CharacterView& character : update.changes.characters) {
        vacate(character.slot);
        status.characters.push_back(character);
    }
    for (const std::string& key : update.removed_keys) status.values.erase(key);
    for (const auto& [key, value] : update.changes.values) {
        if (status.values.size() < max_published_values || status.values.contains(key))
            status.values[key] = value;
    }
}

std::uint64_t world_checksum(const World& world) {
    return world.terrain_checksum() ^ world.tiles_checksum() ^ world.pieces_checksum();
}

std::vector<std::uint32_t> band_checksums(const World& world, std::size_t bands) {
    const std::size_t chunks = world.terrain().chunks().size();
    std::vector<std::uint32_t> checksums(std::min(bands, chunks));
    for (std::size_t chunk = 0; chunk < chunks && bands > 0; ++chunk) {
        checksums[chunk * checksums.size() / chunks] ^=
            static_cast<std::uint32_t>(world.chunk_checksum(chunk));
    }
    return checksums;
}

std::vector<std::uint32_t> differing_chunks(const World& world,
                                            const std::vector<std::uint32_t>& other_bands) {
    const std::vector<std::uint32_t> bands = band_checksums(world, other_bands.size());
    const std::size_t chunks = world.terrain().chunks().size();
    std::vector<std::uint32_t> differing;
    for (std::uint32_t chunk = 0; chunk < chunks && !bands.empty(); ++chunk) {
        const std::size_t band = chunk * bands.size() / chunks;
        if (bands[band] != other_bands[band]) differing.push_back(chunk);
    }
    return differing;
}

}  // namespace rubble
