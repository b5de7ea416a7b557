#include "server/tools/field_list.h"

#include <array>

#include <fmt/format.h>

#include "common/core/hash.h"
#include "common/core/text.h"
#include "common/protocol/setup_codec.h"
#include "common/protocol/world_codec.h"
#include "common/world/setting_fields.h"

namespace rubble {
namespace {

class FieldLister {
public:
    template <typename Value>
    FieldLister& add(std::string name, const Value& value) {
        if constexpr (std::is_same_v<Value, std::string>) {
            const std::string kept = printable(cut_to(value, max_event_text_bytes));
            fields_.push_back({std::move(name), fmt::format("\"{}\"", kept)});
        } else {
            fields_.push_back({std::move(name), fmt::format("{}", value)});
        }
        return *this;
    }

    /// Adds `prefix`x and `prefix`y.
    FieldLister& add_point(const std::string& prefix, Pixel point, double steps_per_px = 1) {
        return add(prefix + "x", point.x / steps_per_px).add(prefix + "y", point.y / steps_per_px);
    }

    FieldLister& add_pose(Pose pose) {
        return add_point("", {pose.x, pose.y}, subpixels_per_px).add("angle", pose.degrees());
    }

    FieldList done() { return std::move(fields_); }

private:
    FieldList fields_;
};

struct CommandLister {
    FieldLister out;

    void operator()(const Join& join) {
        out.add("do", "join").add("player", join.player).add("team", join.team);
        if (join.at) out.add_point("", *join.at);
    }
    void operator()(const Leave& leave) { out.add("do", "leave").add("player", leave.player); }
    void operator()(const SetInput& set) {
        const Input& input = set.input;
        out.add("do", "input").add("player", set.player).add("move", input.move).add("jump", input.jump);
        out.add("fire", input.fire).add("carve", input.carve).add("aim", degrees_of(input.aim));
        out.add("weapon", input.weapon).add_point("target_", input.target);
    }
    void operator()(const Carve& carve) {
        out.add("do", "carve").add_point("", carve.centre).add("radius", carve.radius_px);
    }
    void operator()(const Fill& fill) {
        out.add("do", "fill").add_point("", fill.centre).add("radius", fill.radius_px);
    }
    void operator()(const Shatter& shatter) {
        out.add("do", "shatter").add("column", shatter.cells.x).add("row", shatter.cells.y);
        out.add("columns", shatter.cells.width).add("rows", shatter.cells.height);
    }
    void operator()(const Shoot& shoot) {
        out.add("do", "shoot").add("x", shoot.from.x).add("y", shoot.from.y).add("weapon", shoot.weapon);
        out.add("vx", shoot.velocity_px_per_s.x).add("vy", shoot.velocity_px_per_s.y);
    }
    void operator()(const Restart& /*restart*/) { out.add("do", "restart"); }
};

}  // namespace

FieldList list_fields(const CharacterView& character) {
    const MoveState& state = character.state;
    FieldLister out;
    out.add("player", character.name).add("alive", character.alive).add_point("", state.centre);
    out.add_point("fraction_", state.remainder, subpixels_per_px);
    out.add_point("v", state.velocity, double{subpixels_per_px} / ticks_per_second);
    out.add("grounded", state.grounded).add("frozen", state.frozen).add("support", state.support);
    out.add_point("anchor_", state.anchor, subpixels_per_px).add("health", character.health);
    out.add("move", character.move).add("aim", degrees_of(character.aim)).add("weapon", character.weapon);
    out.add("team", character.team).add("score", character.score).add("deaths", character.deaths);
    return out.add("slot", character.slot).done();
}

FieldList list_fields(const SeesawView& seesaw) {
    FieldLister out;
    out.add_pose(seesaw.pose).add("speed", static_cast<double>(seesaw.speed) / angle_steps_per_degree);
    return out.add_point("v", seesaw.velocity, subpixels_per_px).done();
}

FieldList list_fields(const PropView& prop) {
    FieldLister out;
    out.add("id", prop.id).add("class", prop.kind == PropClass::enemy ? "enemy" : "crate");
    out.add("definition", prop.definition).add("width", prop.size.x).add("height", prop.size.y);
    return out.add_pose(prop.pose).add("health", prop.health).done();
}

FieldList list_fields(const ProjectileView& projectile) {
    FieldLister out;
    out.add("id", projectile.id)
        .add("weapon", projectile.weapon)
        .add_point("", projectile.position, subpixels_per_px);
    return out.add("heading", degrees_of(projectile.heading)).done();
}

FieldList list_fields(const BurstView& burst) {
    FieldLister out;
    out.add("id", burst.id).add("layer", burst.layer).add("tile", burst.tile_kind).add("born", burst.born);
    for (const BlockView& block : burst.blocks) {
        const std::string prefix = fmt::format("block {} ", block.part);
        out.add_point(prefix, {block.x, block.y}, block_steps_per_px);
        out.add(prefix + "angle", block.angle * 360.0 / block_angle_steps);
    }
    return out.done();
}

FieldList list_fields(const Edit& edit) {
    constexpr std::array kinds{"carve", "fill", "break_tile", "restore"};
    FieldLister out;
    out.add("kind", kinds.at(static_cast<std::size_t>(edit.kind))).add_point("", edit.at);
    return out.add("radius", edit.radius_px).add("layer", edit.layer).done();
}

FieldList list_fields(const Event& event) {
    FieldLister out;
    out.add("type", name_of(event.type)).add("player", event.player).add("by", event.by);
    return out.add_point("", event.at).add("amount", event.amount).add("text", event.text).done();
}

FieldList list_fields(const Command& command) {
    CommandLister lister;
    std::visit(lister, command);
    return lister.out.done();
}

FieldList list_fields(const View& view) {
    const RoundView& round = view.round;
    FieldLister out;
    out.add("round", round.number).add("over", round.over).add("ends_at", round.ends_at);
    out.add("winner", round.winner).add("wind", round.wind).add("edits", view.edit_count);
    for (std::size_t team = 0; team < round.team_scores.size(); ++team) {
        out.add(fmt::format("score of team {}", team + 1), round.team_scores[team]);
    }
    for (const auto& entry : view.values) {
        std::visit([&](const auto& value) { out.add("value " + printable(entry.first), value); },
                   entry.second);
    }
    return out.done();
}

FieldList list_fields(const MatchSetup& setup) {
    FieldLister out;
    out.add("level", setup.level->name)
        .add("level's checksum", hash_text(hash_bytes(encode_level(*setup.level))));
    out.add("seed", setup.seed);
    if (setup.rules) out.add("rules' checksum", hash_text(hash_bytes(bytes_of(setup.rules->source))));
    for (const auto& field : setting_fields()) out.add(std::string(field.key), field.get(setup.settings));
    for (const Weapon& weapon : setup.settings.weapons) {
        const std::string prefix = fmt::format("weapons.{}.", printable(weapon.name));
        for (const auto& field : weapon_fields()) out.add(prefix + std::string(field.key), field.get(weapon));
        out.add(prefix + "fragment", weapon.fragment);
    }
    return out.done();
}

}  // namespace rubble
