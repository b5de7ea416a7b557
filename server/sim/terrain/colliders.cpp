#include "server/sim/terrain/colliders.h"

#include <utility>

#include "server/sim/terrain/outline.h"

namespace rubble {

Colliders::Colliders(b2World& physics, const Mask& blocked)
    : physics_(physics), blocked_(blocked), chunks_(blocked.chunks().size()) {}

void Colliders::prepare_for(const b2Body& body) {
    // A collision within the step can send a body any way, and one at rest can be struck.
    constexpr int margin_px = 16;
    const float speed = std::min(length(to_px(body.GetLinearVelocity())), top_speed_px_per_s);
    const Rect reach = bounds_of(body).grown(margin_px + static_cast<int>(speed * step_seconds));
    blocked_.for_each_chunk_under(reach, [&](std::size_t chunk) {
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
    for (const Rect rect : edited) {
        for (b2Body* body : bodies_in(physics_, rect.grown(2))) body->SetAwake(true);
    }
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
        std::vector<b2Vec2> points(outline.points.size());
        std::transform(outline.points.begin(), outline.points.end(), points.begin(), to_metres);
        b2ChainShape chain;
        chain.CreateChain(points.data(), static_cast<int32>(points.size()), to_metres(outline.before),
                          to_metres(outline.after));
        b2FixtureDef fixture;
        fixture.shape = &chain;
        fixture.friction = 0.6F;
        fixture.restitutionThreshold = b2_maxFloat;
        fixture.filter.categoryBits = category::ground;
        collider.body->CreateFixture(&fixture);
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

}  // namespace rubble
