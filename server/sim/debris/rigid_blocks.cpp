#include "server/sim/debris/rigid_blocks.h"

#include "common/core/polygon.h"
#include "server/sim/terrain/rescue.h"

namespace rubble {

RigidBlock make_rigid_block(b2World& physics, const BlockPlan& plan, const DebrisSettings& settings) {
    b2Body* body = make_body(
        physics,
        {.position = plan.centre,
         .category =
             static_cast<std::uint16_t>(category::flying_block | (settings.one_way ? category::one_way : 0)),
         .collides_with = category::ground | category::seesaw | category::prop | category::landed_block,
         .friction = block_friction,
         .restitution = block_restitution,
         .load = plan.size.x * plan.size.y / unit_area_px},
        {box_polygon(plan.size * -0.5F, plan.size)});
    body->SetGravityScale(static_cast<float>(settings.gravity_scale));
    body->SetLinearVelocity(to_metres(plan.velocity_px_per_s));
    body->SetAngularVelocity(plan.spin_rad_per_s);
    return {body, plan.part};
}

void note_landing(const RigidBlock& block) {
    if (!is_a(*block.body, category::flying_block)) return;
    for (const b2ContactEdge* edge = block.body->GetContactList(); edge != nullptr; edge = edge->next) {
        if (!edge->contact->IsTouching() || !edge->contact->IsEnabled()) continue;
        b2Fixture& fixture = *block.body->GetFixtureList();
        b2Filter filter = fixture.GetFilterData();
        filter.categoryBits ^= category::flying_block | category::landed_block;
        filter.maskBits = category::all;
        fixture.SetFilterData(filter);
        return;
    }
}

bool free_if_buried(const RigidBlock& block, const World& world) {
    if (!block.body->IsAwake() || !is_buried(*block.body, world.blocked())) return true;
    const std::optional<Pixel> move = way_out(world, bounds_of(*block.body), deepest_rescue_px);
    if (move) set_down(*block.body, *move);
    return move.has_value();
}

}  // namespace rubble
