#include "common/protocol/view_checker.h"

#include <bitset>

#include "common/core/error.h"
#include "common/world/blocks.h"
#include "common/world/fields/kinds.h"
#include "common/world/limits.h"

namespace rubble {
namespace {

/// Bodies are seen for a tick beyond the edge at which they leave the world.
constexpr int max_seen_px = 2 * max_coordinate_px;
constexpr std::size_t max_winner_bytes = 4 * max_text_bytes;

void require_in_view(bool holds, std::string_view what) {
    if (!holds) throw InputError("{} is out of range", what);
}

bool lies_within(Pixel point, int limit) {
    return point.x >= -limit && point.x <= limit && point.y >= -limit && point.y <= limit;
}

template <typename Entity>
void check_fields(const Kind<Entity>& kind, const View& view, std::size_t weapon_count) {
    if ((view.*kind.list).size() > kind.max_count)
        throw InputError("the number of {} is out of range", kind.name);
    for (const Entity& entity : view.*kind.list) {
        for (const ViewField<Entity>& field : kind.fields) {
            const std::int32_t value = field.get(entity);
            if (value < field.range.least || value > field.range.most ||
                (field.unit == Unit::weapon && static_cast<std::size_t>(value) >= weapon_count)) {
                throw InputError("a {}'s {} is out of range", kind.noun, field.name);
            }
        }
    }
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
    for_each_kind([&](const auto& kind) { check_fields(kind, view, weapon_count_); });
    for (const CharacterView& character : view.characters) {
        require_in_view(character.slot < max_characters, "a character's slot");
        require_in_view(character.name.size() <= max_name_bytes, "the length of a character's name");
    }
    for (const PropView& prop : view.props)
        require_in_view(prop.user_kind <= level_->kinds.size(), "a prop's kind");
    for (const JointView& joint : view.joints)
        require_in_view(joint.definition < std::ssize(level_->joints), "a joint's definition");
    for (const BurstView& burst : view.bursts) check(burst);
}

void ViewChecker::check(const BurstView& burst) const {
    require_in_view(burst.layer < level_->layers.size() || is_crumb_kind(*level_, burst.tile_kind),
                    "a burst's layer");
    require_in_view(burst.tile_kind < burst_kind_count(*level_), "a burst's tile");
    int least_part = 0;
    for (const BlockView& block : burst.blocks) {
        require_in_view(
            block.part >= least_part && block.part < debris_of(parts_by_tile_kind_, burst.tile_kind),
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
        require_in_view(
            key.size() <= max_value_key_bytes && (text == nullptr || text->size() <= max_text_bytes),
            "the length of a published value");
    }
}

}  // namespace rubble
