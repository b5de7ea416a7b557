// The zones that the rules add. A zone's name is its attribute `name`, which is how clients learn it.

#include <array>
#include <optional>

#include "common/core/error.h"
#include "common/world/limits.h"
#include "server/sim/rules/calls.h"
#include "server/sim/rules/records.h"

namespace rubble {
namespace {

struct ZoneNumber {
    std::string_view key;
    int& (*place)(ZoneView&);
    double min;
    double max;
};

/// All are kept in 256ths.
constexpr auto zone_numbers = std::to_array<ZoneNumber>({
    {"x", [](ZoneView& zone) -> int& { return zone.corner.x; }, -max_coordinate_px, max_coordinate_px},
    {"y", [](ZoneView& zone) -> int& { return zone.corner.y; }, -max_coordinate_px, max_coordinate_px},
    {"width", [](ZoneView& zone) -> int& { return zone.size.x; }, 0, 2 * max_coordinate_px},
    {"height", [](ZoneView& zone) -> int& { return zone.size.y; }, 0, 2 * max_coordinate_px},
    {"gravity_scale", [](ZoneView& zone) -> int& { return zone.gravity_scale; }, -10, 10},
    {"drag", [](ZoneView& zone) -> int& { return zone.drag; }, 0, 60},
    {"buoyancy", [](ZoneView& zone) -> int& { return zone.buoyancy; }, 0, 10},
});

/// Gives the name, if the table has one.
std::optional<std::string> read_zone(ScriptCall& call, std::string_view table, ZoneView& zone) {
    std::vector<std::string_view> keys;
    keys.reserve(zone_numbers.size() + 3);
    for (const ZoneNumber& number : zone_numbers) keys.push_back(number.key);
    keys.insert(keys.end(), {"name", "climb", "draw"});
    std::optional<std::string> name;
    call.fields(table, [&](std::string_view key, ScriptCall& value) {
        if (const std::size_t place = place_of_word("a zone's key", key, keys); place < zone_numbers.size()) {
            const ZoneNumber& number = zone_numbers.at(place);
            number.place(zone) = round_to_int(value.number(key, number.min, number.max) * subpixels_per_px);
        } else if (key == "name") {
            name = public_text(value.text(key));
        } else {
            (key == "climb" ? zone.climb : zone.drawn) = value.flag(key);
        }
    });
    return name;
}

void pay_for_zone(ScriptCall& call, const ZoneContext& context, const ReadingContext& scene) {
    // All zones are gathered again, and whatever the change touches is woken.
    std::size_t work = 10 * context.zones.added().size() + scene.props.size() + scene.blocks / 4;
    for (const Zone& zone : scene.world.level().zones) work += 1 + zone.outline.size() / 8;
    call.spend(steps_per_handling + static_cast<std::int64_t>(work));
}

void put_zone(const ZoneContext& context, AttributeStore& attributes, const ZoneView& zone,
              const std::optional<std::string>& name) {
    if (name) attributes.set(zone.id, "name", {*name});
    context.wake(context.zones.put(zone));
}

ScriptValue call_add_zone(ScriptCall& call, const ZoneContext& context, const AttributeContext& store,
                          const ReadingContext& scene) {
    pay_for_zone(call, context, scene);
    ZoneView zone{.size = {-1, -1}};
    const std::optional<std::string> name = read_zone(call, "zone", zone);
    if (zone.size.x < 0 || zone.size.y < 0) throw InputError("a zone must have a width and a height");
    if (context.zones.added().size() >= max_added_zones) return {};
    zone.id = context.ids.create();
    put_zone(context, store.attributes, zone, name);
    return zone.id;
}

ScriptValue call_set_zone(ScriptCall& call, const ZoneContext& context, const AttributeContext& store,
                          const ReadingContext& scene) {
    pay_for_zone(call, context, scene);
    const ZoneView* known = find_component(context.zones.added(), read_body_id(call));
    ZoneView zone = known != nullptr ? *known : ZoneView{};
    const std::optional<std::string> name = read_zone(call, "changes", zone);
    if (known != nullptr) put_zone(context, store.attributes, zone, name);
    return zone.id != 0;
}

ScriptValue call_remove_zone(ScriptCall& call, const ZoneContext& context, const AttributeContext& store,
                             const ReadingContext& scene) {
    pay_for_zone(call, context, scene);
    const EntityId id = read_body_id(call);
    if (find_component(context.zones.added(), id) == nullptr) return false;
    context.wake(context.zones.remove(id));
    store.attributes.erase(id);
    return true;
}

ScriptValue call_zones(ScriptCall& call, const ReadingContext& scene, const AttributeContext& store) {
    ScriptList list;
    for (const Zone& zone : scene.world.level().zones) {
        call.spend(std::ssize(zone.outline) / 8);
        list.emplace_back(zone_record(zone));
    }
    for (const ZoneView& zone : scene.added_zones)
        list.emplace_back(zone_record(zone, name_of_zone(store.attributes, zone.id)));
    return list;
}

}  // namespace

std::string name_of_zone(const AttributeStore& attributes, EntityId id) {
    const Attribute* attribute = attributes.find(id, "name");
    const auto* name = attribute != nullptr ? std::get_if<std::string>(&attribute->value) : nullptr;
    return name != nullptr ? *name : "";
}

std::span<const RulesFunction> zone_functions() {
    static constexpr std::array functions{
        rules_function<call_add_zone>("add_zone"), rules_function<call_set_zone>("set_zone"),
        rules_function<call_remove_zone>("remove_zone"), rules_function<call_zones>("zones")};
    return functions;
}

}  // namespace rubble
