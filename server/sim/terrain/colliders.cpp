#include "server/sim/terrain/colliders.h"

#include <algorithm>
#include <optional>
#include <utility>

#include "server/sim/terrain/outline.h"

namespace rubble {
namespace {

/// An outline may lie up to a pixel outside the mask.
std::optional<MaterialId> material_under(const World& world, Vec2 point, Vec2 inward) {
    for (const float depth_px : {0.5F, 0.5F + outline_tolerance_px}) {
        const Pixel pixel = pixel_at(point + inward * depth_px);
        if (world.blocked().at(pixel)) return world.material_at(pixel);
    }
    return std::nullopt;
}

/// Cuts the outline of the chunk at `corner` wherever the material under it changes.
std::vector<std::pair<Outline, MaterialId>> split_by_material(const Outline& outline, Pixel corner,
                                                              const World& world) {
    std::vector<std::pair<Outline, MaterialId>> stretches;
    Outline stretch{{outline.points[0]}, outline.before, outline.after};
    std::optional<MaterialId> material;
    for (std::size_t i = 1; i < outline.points.size(); ++i) {
        const Vec2 from = outline.points[i - 1];
        const Vec2 line = outline.points[i] - from;
        const Vec2 inward = Vec2{-line.y, line.x} * (1 / length(line));
        const int steps = std::max(1, floor_to_int(length(line)));
        const Vec2 step = line * (1 / static_cast<float>(steps));
        for (int taken = 0; taken < steps; ++taken) {
            const Vec2 start = from + step * static_cast<float>(taken);
            const std::optional<MaterialId> here =
                material_under(world, to_vec(corner) + start + step * 0.5F, inward);
            if (here && material && here != material) {
                if (taken > 0) stretch.points.push_back(start);
                stretch.after = outline.points[i];
                const Vec2 before = stretch.points[stretch.points.size() - 2];
                stretches.emplace_back(std::exchange(stretch, {{start}, before, outline.after}), *material);
            }
            if (here) material = here;
        }
        stretch.points.push_back(outline.points[i]);
    }
    stretches.emplace_back(std::move(stretch), material.value_or(0));
    return stretches;
}

void add_chain(b2Body& body, const Outline& outline, const Material& material) {
    std::vector<b2Vec2> points(outline.points.size());
    std::transform(outline.points.begin(), outline.points.end(), points.begin(), to_metres);
    b2ChainShape chain;
    chain.CreateChain(points.data(), static_cast<int32>(points.size()), to_metres(outline.before),
                      to_metres(outline.after));
    b2FixtureDef fixture = fixture_made_of(material);
    fixture.shape = &chain;
    fixture.filter.categoryBits = category::ground;
    body.CreateFixture(&fixture);
}

}  // namespace

Colliders::Colliders(b2World& physics, const World& world)
    : physics_(physics),
      world_(world),
      blocked_(world.blocked()),
      has_surface_materials_(
          std::ranges::any_of(world.level().materials,
                              [](const Material& material) { return material.friction || material.bounce; })),
      chunks_(blocked_.chunks().size()) {}

void Colliders::prepare(Rect area) {
    // An outline strays a little from its chunk.
    blocked_.for_each_chunk_under(area.grown(2), [&](std::size_t chunk) {
        if (!chunks_[chunk].built) build(chunk);
    });
}

void Colliders::refresh(std::span<const Rect> edited) {
    std::vector<std::size_t> stale;
    for (const Rect rect : edited) {
        blocked_.for_each_chunk_under(rect.grown(outline_reach_px), [&](std::size_t chunk) {
            if (!chunks_[chunk].built) return;
            demolish(chunk);
            stale.push_back(chunk);
        });
    }
    for (const std::size_t chunk : stale) build(chunk);
    for (const Rect rect : edited) wake_bodies_in(physics_, rect.grown(2));
}

void Colliders::build(std::size_t chunk) {
    ChunkCollider& collider = chunks_[chunk];
    collider.built = true;
    const std::vector<Outline> outlines = trace_outlines(blocked_, chunk);
    if (outlines.empty()) return;
    const Rect rect = blocked_.chunk_rect(chunk);
    b2BodyDef definition;
    definition.position = to_metres(to_vec({rect.x, rect.y}));
    collider.body = physics_.CreateBody(&definition);
    for (const Outline& outline : outlines) {
        if (!has_surface_materials_) {
            add_chain(*collider.body, outline, world_.level().material(0));
            continue;
        }
        for (const auto& [stretch, material] : split_by_material(outline, {rect.x, rect.y}, world_))
            add_chain(*collider.body, stretch, world_.level().material(material));
    }
}

void Colliders::demolish(std::size_t chunk) {
    b2Body* body = std::exchange(chunks_[chunk], {}).body;
    if (body == nullptr) return;
    // Box2D wakes all that rests on a body that goes, though the same ground is about to come back.
    std::vector<b2Body*> sleepers;
    for (const b2ContactEdge* edge = body->GetContactList(); edge != nullptr; edge = edge->next) {
        if (!edge->other->IsAwake()) sleepers.push_back(edge->other);
    }
    physics_.DestroyBody(body);
    for (b2Body* sleeper : sleepers) sleeper->SetAwake(false);
}

void Colliders::serialize(Archive& archive, const std::function<void(b2Body*&)>& serialize_body) {
    std::vector<std::uint32_t> built;
    for (std::uint32_t chunk = 0; chunk < chunks_.size(); ++chunk) {
        if (chunks_[chunk].built) built.push_back(chunk);
    }
    archive.array(built);
    for (const std::uint32_t chunk : built) {
        archive.require(chunk < chunks_.size() && !chunks_[chunk].built, "a collider's chunk");
        chunks_[chunk].built = true;
        serialize_body(chunks_[chunk].body);
    }
}

}  // namespace rubble
