#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "common/core/time.h"
#include "common/world/attributes.h"
#include "common/world/cue_table.h"
#include "common/world/input.h"
#include "common/world/level.h"
#include "common/world/move_state.h"
#include "common/world/pose.h"

// What a client may know of one tick: plain, quantised data. Each list is in order of creation, and
// fields/kinds.cpp declares its fields.
namespace rubble {

/// A player's number, below max_characters. It is free for another once they leave.
using Slot = std::uint8_t;

/// A player, and the character that they control now.
struct CharacterView {
    Slot slot = 0;
    std::string name;
    /// From 1, or 0 in a match without teams.
    std::uint8_t team = 0;
    int score = 0;
    int deaths = 0;

    /// A dead character is not drawn and does not move.
    bool alive = true;
    int health = 0;
    MoveState state;
    /// The direction that it is walking in: -1, 0 or 1.
    std::int8_t move = 0;
    Aim aim = 0;
    WeaponIndex weapon = 0;
    /// A bit for each weapon whose `selectable` is the other way round for this player.
    std::array<std::uint32_t, max_weapons / 32> weapon_exceptions{};
    /// What its full health has over `character.health`.
    int extra_health = 0;
    /// How fast it went in the last tick, walking and riding included.
    Pixel velocity_px_per_s;
    /// The first ticks whose steps may fire its next shot and make its next carve.
    Tick may_fire_at = 0;
    Tick may_carve_at = 0;
    /// Set by replication alone, on a character that is too far from a client for it to know more.
    bool out_of_sight = false;
    /// The character's. Older servers and recordings give none.
    EntityId id = 0;
    /// The player has no character. They then count as dead, and the centre says where they last were.
    bool is_bodiless = false;

    bool operator==(const CharacterView&) const = default;
    bool may_select(const std::vector<Weapon>& weapons, std::size_t index) const {
        return index < weapons.size() &&
               weapons[index].selectable != ((weapon_exceptions[index / 32] >> index % 32 & 1) != 0);
    }
};

/// A character that nobody controls. It has no slot, player's name, score or deaths.
struct NpcView : CharacterView {};

/// The nth of these is the level's nth seesaw, whose EntityId is n + 1.
struct SeesawView {
    Pose pose;
    /// In angle steps a second.
    std::int32_t speed = 0;
    /// The pivot's, in subpixels a second.
    Pixel velocity;

    bool operator==(const SeesawView&) const = default;
};

struct PropView {
    EntityId id = 0;
    PropClass kind = PropClass::crate;
    /// For World::prop_definition(), or -1 for a plain box of `size` that the rules made.
    int definition = -1;
    Pixel size;
    Pose pose;
    int health = 0;
    /// 1 + a place in the level's kinds, for an entity of a user's kind; or else 0.
    std::uint32_t user_kind = 0;
    /// 1 + the slot of the player that it is attached to, or 0. Their client moves it with its prediction.
    std::uint8_t carrier = 0;
    /// The body that it is attached to, or 0.
    EntityId attached_to = 0;

    bool operator==(const PropView&) const = default;
    bool is_attached() const { return carrier != 0 || attached_to != 0; }
};

/// A part of the ground that has come loose. The World has its pixels.
struct PieceView {
    EntityId id = 0;
    /// That of the frame in which the World has its mask.
    Pose pose;

    bool operator==(const PieceView&) const = default;
};

struct JointView {
    EntityId id = 0;
    JointKind kind = JointKind::hinge;
    /// Its index in the level's joints, or -1 for one that the rules made.
    int definition = -1;
    /// Its ends, in subpixels.
    Pixel a;
    Pixel b;
    /// A rope's greatest length, or a spring's at rest.
    int length_px = 0;

    bool operator==(const JointView&) const = default;
};

/// A zone that the rules added. Its numbers are in 256ths, so its place is in subpixels.
struct ZoneView {
    EntityId id = 0;
    Pixel corner;
    Pixel size;
    int gravity_scale = subpixels_per_px;
    int drag = 0;
    int buoyancy = 0;
    bool climb = false;
    bool drawn = true;

    bool operator==(const ZoneView&) const = default;
};

struct ProjectileView {
    std::uint32_t id = 0;
    WeaponIndex weapon = 0;
    /// In subpixels.
    Pixel position;
    Aim heading = 0;
    /// For one that a player fired: 1 + their slot, and the first tick that shows it. Their client has
    /// foreseen it.
    std::uint8_t shooter = 0;
    Tick fired_at = 0;

    bool operator==(const ProjectileView&) const = default;
};

inline constexpr int block_steps_per_px = 8;
inline constexpr int block_angle_steps = 1024;

struct BlockView {
    /// Its centre, in eighths of a pixel.
    std::int32_t x = 0;
    std::int32_t y = 0;
    /// In 1,024ths of a turn.
    std::uint16_t angle = 0;
    /// Which part of its tile it is, in reading order as the tile was drawn.
    std::uint8_t part = 0;

    bool operator==(const BlockView&) const = default;
};

/// The blocks of one shattered tile. Blocks only ever leave it, and it goes with the last.
struct BurstView {
    /// Rises with each burst, and is never used again.
    std::uint32_t id = 0;
    /// The layer gives its tint; the tile kind gives its picture and its debris settings.
    std::uint16_t layer = 0;
    std::uint32_t tile_kind = 0;
    /// The first tick that shows it, with each block still where its part was.
    Tick born = 0;
    /// By rising `part`.
    std::vector<BlockView> blocks;

    bool operator==(const BurstView&) const = default;
};

struct RoundView {
    /// From 1.
    std::uint32_t number = 1;
    /// True from a round's end until the next begins.
    bool over = false;
    /// When the round, or the pause after it, ends; 0 if it has no limit.
    Tick ends_at = 0;
    /// A player's name, "team 2", or whatever the rules said; empty for a draw.
    std::string winner;
    /// In pixels a second squared.
    int wind = 0;
    /// Team 1 first; empty without teams.
    std::vector<int> team_scores;

    bool operator==(const RoundView&) const = default;
};

struct View {
    Tick tick = 0;
    /// How many edits the world has had. These bodies belong on that ground.
    std::uint32_t edit_count = 0;
    RoundView round;
    std::vector<CharacterView> characters;
    std::vector<SeesawView> seesaws;
    std::vector<PropView> props;
    std::vector<ProjectileView> projectiles;
    std::vector<BurstView> bursts;
    /// What the rules have published.
    std::map<std::string, PublishedValue> values;
    AttributeTable attributes;
    std::vector<PieceView> pieces;
    std::vector<JointView> joints;
    std::vector<NpcView> npcs;
    std::vector<ZoneView> zones;
    CueTable cues;

    bool operator==(const View&) const = default;
};

/// Visits the players' characters and then the others. One whose control is passing may be in both of a
/// client's lists for a moment, and is visited once.
template <typename Visit>
void for_each_character(const View& view, Visit visit) {
    for (const CharacterView& character : view.characters) {
        if (!character.is_bodiless) visit(character);
    }
    for (const CharacterView& npc : view.npcs) {
        if (std::ranges::find(view.characters, npc.id, &CharacterView::id) == view.characters.end())
            visit(npc);
    }
}

}  // namespace rubble
