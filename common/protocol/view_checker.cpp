#include "common/protocol/view_checker.h"

#include <bitset>

#include "common/core/error.h"
#include "common/world/blocks.h"
#include "common/world/limits.h"

namespace rubble {
namespace {

/// Bodies are seen for a tick beyond the edge at which they leave the world.
constexpr int max_seen_px = 2 * max_coordinate_px;
constexpr int max_seen_subpixels = max_seen_px * subpixels_per_px;
constexpr int max_seen_subpixels_per_tick = max_speed_px_per_s * subpixels_per_px / 10;
constexpr std::size_t max_winner_bytes = 4 * max_text_bytes;

void require_in_view(bool holds, std::string_view what) {
    if (!holds) throw InputError("{} is out of range", what);
}

bool lies_within(Pixel point, int limit) {
    return point.x >= -limit && point.x <= limit && point.y >= -limit && point.y <= limit;
}

bool is_seen_pose(Pose pose) {
    return lies_within({pose.x, pose.y}, max_seen_subpixels) &&
           lies_within({pose.angle, 0}, 180 * angle_steps_per_degree);
}

}  // namespace

ViewChecker::ViewChecker(const MatchSetup& setup)
    : level_(setup.level), weapon_count_(setup.settings.weapons.size()) {
    for (const DebrisSettings& debris : debris_settings_by_kind(*level_, setup.settings)) {
        parts_by_tile_kind_.push_back(debris.blocks_per_side * debris.blocks_per_side);
    }
}

void ViewChecker::check(const View& view) const {
    require_in_view(view.seesaws.size() == level_->seesaws.size(), "the number of seesaws");
    require_in_view(view.props.size() <= max_props, "the number of props");
    require_in_view(view.projectiles.size() <= max_projectiles, "the number of projectiles");
    check_bodies(view);
    check_status(view);
    std::bitset<max_characters> slots;
    for (const CharacterView& character : view.characters) {
        require_in_view(!slots[character.slot], "the number of characters in a slot");
        slots[character.slot] = true;
    }
    std::size_t blocks = 0;
    for (const BurstView& burst : view.bursts) blocks += std::max<std::size_t>(burst.blocks.size(), 1);
    require_in_view(blocks <= max_debris_blocks, "the number of blocks");
}

void ViewChecker::check_bodies(const View& view) const {
    for (const CharacterView& character : view.characters) check(character);
    for (const SeesawView& seesaw : view.seesaws)
        require_in_view(is_seen_pose(seesaw.pose), "a seesaw's pose");
    for (const PropView& prop : view.props) check(prop);
    for (const ProjectileView& projectile : view.projectiles) check(projectile);
    for (const BurstView& burst : view.bursts) check(burst);
}

void ViewChecker::check(const CharacterView& character) const {
    const MoveState& state = character.state;
    require_in_view(character.slot < max_characters, "a character's slot");
    require_in_view(character.name.size() <= max_name_bytes, "the length of a character's name");
    require_in_view(character.team <= max_teams, "a character's team");
    require_in_view(character.weapon < weapon_count_, "a character's weapon");
    require_in_view(character.move >= -1 && character.move <= 1, "a character's direction");
    require_in_view(lies_within(state.centre, max_seen_px) && lies_within(state.remainder, 255) &&
                        lies_within(state.anchor, max_seen_subpixels),
                    "a character's position");
    require_in_view(lies_within(state.velocity, max_seen_subpixels_per_tick), "a character's velocity");
}

void ViewChecker::check(const PropView& prop) const {
    require_in_view(prop.kind <= PropClass::enemy, "a prop's class");
    require_in_view(prop.definition >= -1 && prop.definition < std::ssize(level_->props),
                    "a prop's definition");
    require_in_view(prop.size.x >= 0 && prop.size.y >= 0 && lies_within(prop.size, max_coordinate_px),
                    "a prop's size");
    require_in_view(is_seen_pose(prop.pose), "a prop's pose");
}

void ViewChecker::check(const ProjectileView& projectile) const {
    require_in_view(projectile.weapon < weapon_count_, "a projectile's weapon");
    require_in_view(lies_within(projectile.position, max_seen_subpixels), "a projectile's position");
}

void ViewChecker::check(const BurstView& burst) const {
    require_in_view(burst.layer < level_->layers.size(), "a burst's layer");
    require_in_view(burst.tile_kind < parts_by_tile_kind_.size(), "a burst's tile");
    int least_part = 0;
    for (const BlockView& block : burst.blocks) {
        require_in_view(block.part >= least_part && block.part < parts_by_tile_kind_[burst.tile_kind],
                        "a block's part");
        require_in_view(lies_within({block.x, block.y}, max_seen_px * block_steps_per_px) &&
                            block.angle < block_angle_steps,
                        "a block's pose");
        least_part = block.part + 1;
    }
}

void ViewChecker::check_status(const View& view) {
    require_in_view(view.round.winner.size() <= max_winner_bytes, "the length of the winner's name");
    require_in_view(view.round.team_scores.size() <= max_teams, "the number of teams");
    require_in_view(view.values.size() <= max_published_values, "the number of published values");
    for (const auto& [key, value] : view.values) {
        const auto* text = std::get_if<std::string>(&value);
        require_in_view(key.size() <= max_key_bytes && (text == nullptr || text->size() <= max_text_bytes),
                        "the length of a published value");
    }
}

}  // namespace rubble
