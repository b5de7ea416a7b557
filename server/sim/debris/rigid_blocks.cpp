#include "server/sim/debris/rigid_blocks.h"

#include <cmath>

#include "common/core/polygon.h"
#include "server/sim/terrain/rescue.h"

namespace rubble {
namespace {

constexpr int calm_ticks_to_sleep = 10;

bool touches_anything(const b2Body& body) {
    for (const b2ContactEdge* edge = body.GetContactList(); edge != nullptr; edge = edge->next) {
        if (edge->contact->IsTouching() && edge->contact->IsEnabled()) return true;
    }
    return false;
}

void mark_landed(b2Fixture& fixture) {
    b2Filter filter = fixture.GetFilterData();
    filter.categoryBits ^= category::flying_block | category::landed_block;
    filter.maskBits = category::all;
    fixture.SetFilterData(filter);
}

}  // namespace

RigidBlock make_rigid_block(Bodies& bodies, EntityKey entity, const BlockPlan& plan,
                            const DebrisSettings& settings) {
    b2Body* body = bodies.add_rigid(
        {.entity = entity, .kind = BodyKind::block, .weight = plan.size.x * plan.size.y / unit_area_px},
        {.position = plan.centre,
         .angle_deg = to_degrees(plan.angle_rad),
         .category =
             static_cast<std::uint16_t>(category::flying_block | (settings.one_way ? category::one_way : 0)),
         .collides_with = category::ground | category::seesaw | category::prop | category::landed_block,
         .friction = block_friction,
         .restitution = plan.bounce},
        {box_polygon(plan.size * -0.5F, plan.size)});
    // Of two fixtures, Box2D takes the lower threshold, so all but blocks have theirs at the top.
    body->GetFixtureList()->SetRestitutionThreshold(least_rebound_px_per_s / px_per_metre /
                                                    std::max(plan.bounce, 0.01F));
    body->SetGravityScale(static_cast<float>(settings.gravity_scale));
    body->SetLinearVelocity(to_metres(plan.velocity_px_per_s));
    body->SetAngularVelocity(plan.spin_rad_per_s);
    return {entity, body, plan.part};
}

void prepare_block(RigidBlock& block, Colliders& colliders) {
    block.footing = Footing::of(*block.body);
    if (!block.body->IsAwake()) return;
    if (block.calm_ticks >= calm_ticks_to_sleep) block.calm_ticks = 0;
    colliders.prepare_for(*block.body);
}

void sync_block(RigidBlock& block, const Mask& blocked) {
    b2Body& body = *block.body;
    if (!body.IsAwake()) return;
    undo_tunnelling(body, block.footing, blocked);
    const bool touches = touches_anything(body);
    if (touches && is_a(body, category::flying_block)) mark_landed(*body.GetFixtureList());
    // Box2D's own thresholds are made for bodies a metre wide, and a pile of small ones trembles above them.
    // Blocks that landed inside each other may sleep before they are quite apart. Easing out the last of it
    // takes seconds, and would cost a sixth of the storm's bytes.
    const bool calm =
        touches && length(to_px(body.GetLinearVelocity())) < 4 && std::abs(body.GetAngularVelocity()) < 1;
    block.calm_ticks = calm ? std::min(block.calm_ticks + 1, calm_ticks_to_sleep) : 0;
    if (block.calm_ticks == calm_ticks_to_sleep && !is_buried(body, blocked)) body.SetAwake(false);
}

bool free_if_buried(const RigidBlock& block, const World& world) {
    if (!block.body->IsAwake() || !is_buried(*block.body, world.blocked())) return true;
    const std::optional<Pixel> move = way_out(world, bounds_of(*block.body), deepest_rescue_px);
    if (move) set_down(*block.body, *move);
    return move.has_value();
}

}  // namespace rubble
