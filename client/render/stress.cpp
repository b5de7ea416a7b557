#include "client/render/stress.h"

#include "client/scene/figures.h"
#include "common/core/hash.h"
#include "common/core/polygon.h"
#include "common/core/random.h"
#include "common/world/entity_lookup.h"
#include "common/world/movement.h"
#include "common/world/structure.h"

namespace rubble {
namespace {

float weight_of(const Obstacle& body, const Scene& scene) {
    if (body.piece) return static_cast<float>(body.piece->mass_px);
    const auto prop = std::ranges::find(scene.view.props, body.id, &PropView::id);
    if (prop == scene.view.props.end()) return 0;
    float area = 0;
    for (const Polygon& part : body.parts) area += signed_area(part);
    const PropDefinition* definition = scene.world.prop_definition(prop->definition);
    if (definition == nullptr) return area;
    const Level& level = scene.world.level();
    const EntityKind* kind = level.kind_of(*definition);
    if (kind != nullptr && kind->body != KindBody::dynamic) return 0;
    return area * definition->weight * level.material(definition->material).density;
}

Color stress_color(float stress) {
    constexpr Color yellow = rgb(0xFFE600, 170);
    if (stress > 1) return rgb(0xFFFFFF, 200);
    return stress < 0.5F ? mixed(rgb(0x2BE05A, 60), yellow, 2 * stress)
                         : mixed(yellow, rgb(0xFF2020, 220), 2 * stress - 1);
}

}  // namespace

void draw_strain(const Pen& world, const Event& event, float progress) {
    constexpr float longest_px = 1'024;
    const Vec2 middle = to_vec(event.at) + Vec2{0.5F, 0.5F};
    const Vec2 half = to_vec(event.at2.value_or(event.at)) - to_vec(event.at);
    const float reach = std::clamp(length(half), 1.0F, longest_px);
    if (progress > 1 || !world.sees(middle, reach + 90)) return;
    const Vec2 along = half.x > half.y ? Vec2{1, 0} : Vec2{0, 1};
    const Vec2 across{along.y, along.x};
    Random random(Hasher().add(event.tick, event.at).value());
    const auto between = [&](float low, float high) { return static_cast<float>(random.real(low, high)); };

    // The crack runs through in the first half of the warning, and then gapes.
    const int joints = 3 + static_cast<int>(reach / 4);
    Vec2 from = middle - along * reach;
    for (int i = 1; i <= joints; ++i) {
        const float share = static_cast<float>(i) / static_cast<float>(joints);
        const Vec2 to = middle + along * (reach * (2 * share - 1)) +
                        across * (between(0.5F, 3) * (i % 2 == 0 ? 1.0F : -1.0F));
        const Vec2 branch = across * between(-9, 9) + along * between(-3, 3);
        if (share <= 0.3F + 1.5F * progress) {
            world.line(from, to, 1.2F + 1.6F * progress, rgb(0x1C120C, 235));
            if (i < joints) world.line(to, to + branch * progress, 0.9F, rgb(0x1C120C, 200));
        }
        from = to;
    }

    const Vec2 mouth = middle + Vec2{0, along.y * reach};
    for (int i = 0; i < 26; ++i) {
        const float age = progress - between(0, 0.75F);
        const Vec2 start = mouth + Vec2{between(-4, 4) + along.x * between(-reach, reach), 0};
        const Vec2 drift{between(-14, 14), between(10, 45)};
        const float size = between(0.6F, 1.3F);
        if (age < 0) continue;
        world.disc(start + Vec2{drift.x * age * 0.3F, 230 * age * age}, size,
                   faded(rgb(0x8A7458), 2 - 3.5F * age));
        world.glow(start + drift * age, size * (5 + 14 * age),
                   faded(rgb(0xE6D8BE, 150), std::min(age * 8, 1 - age)));
    }
}

void draw_stress(const Pen& world, const Scene& scene, Rect seen) {
    constexpr int margin_px = 1'024;
    const World& ground = scene.world;
    const Rect level = ground.blocked().area();
    const Rect seed = intersection(seen, level);
    if (seed.empty()) return;
    const Rect area{seed.x - margin_px, level.y, seed.width + 2 * margin_px, level.height};
    const ColumnRuns runs = runs_of(ground.blocked(), area);
    const ColumnRuns holds = hold_runs(ground, area);

    const std::vector<Obstacle> bodies = obstacles_in(scene.view, ground);
    std::vector<RestingWeight> weights;
    for (const Obstacle& body : bodies) {
        if (overlap(body.bounds, area)) weights.push_back({body.bounds, weight_of(body, scene), &body});
    }
    for_each_character(scene.view, [&](const CharacterView& character) {
        const Rect box = character_box(character.state, scene.settings);
        if (character.alive && character.state.grounded && overlap(box, area))
            weights.push_back({box, static_cast<float>(scene.settings.character.weight) * crate_weight_px});
    });

    Structure structure({ground, scene.settings.terrain.strength, ground.blocked(), runs, holds}, {&seed, 1},
                        {area.x + 1, area.right() - 2});
    for (const CrossSection& section : structure.bear(ground_loads(runs, std::move(weights)))) {
        const Rect place = section.is_neck
                               ? Rect{section.place.x, section.place.y - 2, section.place.width, 5}
                               : section.place;
        if (section.stress < 0.02F || !overlap(place, seen)) continue;
        const Pixel first = rounded(world.to_surface(to_vec({place.x, place.y})));
        const Pixel last = rounded(world.to_surface(to_vec({place.right(), place.bottom()})));
        fill(world.target(), {first.x, first.y, last.x - first.x, last.y - first.y},
             stress_color(section.stress));
    }
}

}  // namespace rubble
