#include "server/sim/rules/destruction.h"

#include <array>
#include <map>

#include "server/sim/rules/calls.h"
#include "server/sim/rules/records.h"
#include "server/sim/terrain/piece_motion.h"

namespace rubble {
namespace {

ScriptValue call_material_at(ScriptCall& call, const ReadingContext& context) {
    const Vec2 point = read_point(call);
    const Pixel pixel = pixel_at(point);
    const World& world = context.world;
    call.spend(10 + std::ssize(world.pieces()) / 4);
    std::optional<MaterialId> material;
    if (world.blocked().at(pixel)) material = world.material_at(pixel);
    context.bodies.query({pixel.x, pixel.y, 1, 1}, {BodyKind::piece}, [&](const Body& body) {
        // The obstacle's own pixels are those from before this tick's edits.
        const std::shared_ptr<const Piece> piece = world.piece(body.id);
        if (material || !piece) return;
        const Pixel home = pixel_at(piece->to_home(context.bodies.obstacle(body.id).frame, point));
        if (piece->shape.at(home)) material = piece->material_at(world.level(), home);
    });
    return material ? world.level().material(*material).name : ScriptValue();
}

ScriptValue call_pieces(ScriptCall& /*call*/, const ReadingContext& context) {
    ScriptList list;
    for (const Body& body : context.bodies.of_kind(BodyKind::piece)) {
        const std::shared_ptr<const Piece> piece = context.world.piece(body.id);
        if (!piece) continue;
        const PieceMotion motion = PieceMotion::of(*piece, *body.rigid);
        list.emplace_back(ScriptRecord{{"id", body.id},
                                       {"x", motion.frame.origin.x},
                                       {"y", motion.frame.origin.y},
                                       {"vx", motion.velocity_px_per_s.x},
                                       {"vy", motion.velocity_px_per_s.y},
                                       {"angle", wrap_degrees(to_degrees(motion.angle_rad))},
                                       {"pixels", piece->pixels}});
    }
    return list;
}

}  // namespace

std::span<const RulesFunction> destruction_functions() {
    static constexpr std::array functions{rules_function<call_material_at>("material_at"),
                                          rules_function<call_pieces>("pieces")};
    return functions;
}

ScriptRecord explosion_record(const Event& event, const EventDetails& details) {
    return {
        {"x", event.at.x}, {"y", event.at.y}, {"weapon", details.weapon}, {"by", text_or_nil(event.player)}};
}

ScriptRecord carve_record(const Level& level, const Event& event, const EventDetails& details) {
    // Materials that a map derives from another share its name.
    std::map<std::string_view, std::int64_t> by_name;
    for (std::size_t material = 0; material < details.pixels.size() && material <= level.materials.size();
         ++material) {
        if (details.pixels[material] != 0)
            by_name[level.material(static_cast<MaterialId>(material)).name] += details.pixels[material];
    }
    ScriptRecord pixels(by_name.begin(), by_name.end());
    return {
        {"x", event.at.x}, {"y", event.at.y}, {"by", text_or_nil(details.by)}, {"pixels", std::move(pixels)}};
}

ScriptRecord broken_tile_record(const Level& level, EntityId piece, const EventDetails& details) {
    // The kind may have come from a checkpoint.
    const bool is_known = details.tile_kind < level.tile_kinds.size();
    return {{"tile", is_known ? tile_number(level, details.tile_kind) : ScriptValue()},
            {"x", details.place.x},
            {"y", details.place.y},
            {"by", text_or_nil(details.by)},
            {"piece", id_or_nil(piece)}};
}

ScriptRecord strain_record(const Event& event) {
    return {
        {"x", event.at.x}, {"y", event.at.y}, {"pixels", event.amount}, {"by", text_or_nil(event.player)}};
}

ScriptRecord collapse_record(const Event& event, EntityId piece) {
    return {{"piece", piece},
            {"x", event.at.x},
            {"y", event.at.y},
            {"pixels", event.amount},
            {"by", text_or_nil(event.player)}};
}

}  // namespace rubble
