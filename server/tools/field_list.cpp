#include "server/tools/field_list.h"

#include <array>

#include <fmt/format.h>

#include "common/core/hash.h"
#include "common/core/text.h"
#include "common/protocol/event_codec.h"
#include "common/protocol/setup_codec.h"
#include "common/world/cues.h"
#include "common/world/fields/input_fields.h"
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

    FieldList done() { return std::move(fields_); }

private:
    FieldList fields_;
};

struct CommandLister {
    FieldLister out;

    void operator()(const Join& join) {
        out.add("do", "join").add("player", join.player).add("team", join.team);
        if (join.at) out.add_point("", *join.at);
        if (!join.account.empty()) out.add("account", join.account);
        if (join.is_bot) out.add("bot", true);
    }
    void operator()(const Leave& leave) { out.add("do", "leave").add("player", leave.player); }
    void operator()(const SetInput& set) {
        out.add("do", "input").add("player", set.player);
        for (const ViewField<Input>& field : input_fields) {
            const std::string name(field.name);
            const std::int32_t steps = field.get(set.input);
            field.unit == Unit::flag  ? out.add(name, steps != 0)
            : field.unit == Unit::aim ? out.add(name, degrees_of(static_cast<Aim>(steps)))
                                      : out.add(name, steps);
        }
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
    void operator()(const PlayerCommand& command) {
        out.add("do", "command")
            .add("player", command.player)
            .add("name", command.name)
            .add("args", command.args);
    }
    void operator()(const Signal& signal) {
        out.add("do", "signal").add("name", signal.name).add("args", signal.args);
    }
};

}  // namespace

FieldList list_fields(const FieldValues& values) {
    FieldLister out;
    for (const auto& entry : values) {
        std::visit(
            [&]<typename Value>(const Value& value) {
                if constexpr (std::is_same_v<Value, std::monostate>) {
                    out.add(std::string(entry.first), "none");
                } else {
                    out.add(std::string(entry.first), value);
                }
            },
            entry.second);
    }
    return out.done();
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
    const auto kind = static_cast<std::size_t>(edit.kind);
    kind < kinds.size() ? out.add("kind", kinds[kind]) : out.add("kind", kind);
    out.add_point("", edit.at)
        .add("radius", edit.radius_px)
        .add("layer", edit.layer)
        .add("target", edit.target);
    if (edit.assets) out.add("assets' checksum", hash_text(hash_bytes(encode_assets(*edit.assets))));
    return out.add("numbers", fmt::to_string(fmt::join(edit.numbers, " "))).done();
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
    for (const AttributeChange& change : view.attributes.changes_since({})) {
        const std::string target =
            std::visit([](const auto& held) { return fmt::to_string(held); }, change.target);
        const std::string name = printable(fmt::format("attribute {} of {}", change.key, target));
        std::visit([&](const auto& value) { out.add(name, value); }, change.attribute->value);
        out.add(name + ", audience", static_cast<int>(change.attribute->visibility));
    }
    for (const SharedCue& cue : view.cues.all()) {
        constexpr std::array kinds{"camera", "label of ", "panel "};
        const auto& [viewer, kind, subject] = cue->key;
        out.add(
            printable(fmt::format("{}{} for {}", kinds[static_cast<std::size_t>(kind)],
                                  std::visit([](const auto& held) { return fmt::to_string(held); }, subject),
                                  viewer.empty() ? "everyone" : viewer)),
            cue->json);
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
