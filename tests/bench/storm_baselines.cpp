#include "tests/bench/storm_baselines.h"

#include <cstdio>
#include <utility>

#include <box2d/box2d.h>
#include <chipmunk/chipmunk.h>

#include "common/core/random.h"
#include "server/pile/tuning.h"
#include "server/sim/debris/debris.h"
#include "server/sim/physics/physics.h"
#include "tests/support/scenes.h"

namespace rubble {
namespace {

constexpr std::array<Rect, 4> storm_walls{
    {{0, 0, 1280, 32}, {0, 0, 32, 736}, {1248, 0, 32, 736}, {32, 640, 1216, 96}}};

std::vector<BlockPlan> storm_blocks(int rows) {
    const TestLevel storm = storm_level(rows);
    const Rect cells = std::get<Shatter>(storm_command(rows)).cells;
    Random random(storm.seed);
    std::vector<BlockPlan> blocks;
    for (int i = 0; i < cells.width * cells.height; ++i) {
        const Pixel corner{32 * (cells.x + i % cells.width), 32 * (cells.y + i / cells.width)};
        const auto plans = plan_blocks(storm.level.tile_kinds[0], corner, storm.settings.debris, random);
        blocks.insert(blocks.end(), plans.begin(), plans.end());
    }
    return blocks;
}

b2Body* add_box2d_block(b2World& world, const BlockPlan& block, bool blocks_collide) {
    b2BodyDef definition;
    definition.type = b2_dynamicBody;
    definition.position = to_metres(block.centre);
    definition.linearVelocity = to_metres(block.velocity_px_per_s);
    definition.angularVelocity = block.spin_rad_per_s;
    b2PolygonShape box;
    box.SetAsBox(to_metres(block.size).x / 2, to_metres(block.size).y / 2);
    b2FixtureDef fixture;
    fixture.shape = &box;
    fixture.density = 1;
    fixture.friction = pile::block_friction;
    fixture.restitution = block.bounce;
    fixture.filter.groupIndex = blocks_collide ? 0 : -1;
    b2Body* body = world.CreateBody(&definition);
    body->CreateFixture(&fixture);
    return body;
}

/// Debian's Chipmunk greets on stdout, where the results go.
cpSpace* quiet_chipmunk_space() {
    std::FILE* results = std::exchange(stdout, stderr);
    cpSpace* space = cpSpaceNew();
    stdout = results;
    return space;
}

constexpr cpGroup fresh_blocks = 1;

void make_solid_if_touched(cpShape* shape) {
    if (cpShapeGetFilter(shape).group != fresh_blocks) return;
    bool is_touched = false;
    cpBodyEachArbiter(
        cpShapeGetBody(shape), [](cpBody*, cpArbiter*, void* flag) { *static_cast<bool*>(flag) = true; },
        &is_touched);
    if (is_touched) cpShapeSetFilter(shape, CP_SHAPE_FILTER_ALL);
}

cpShape* add_chipmunk_block(cpSpace* space, const BlockPlan& block, Collide collide) {
    cpBody* body = cpSpaceAddBody(space, cpBodyNew(1, cpMomentForBox(1, block.size.x, block.size.y)));
    cpBodySetPosition(body, {block.centre.x, block.centre.y});
    cpBodySetVelocity(body, {block.velocity_px_per_s.x, block.velocity_px_per_s.y});
    cpBodySetAngularVelocity(body, block.spin_rad_per_s);
    cpShape* shape = cpBoxShapeNew(body, block.size.x, block.size.y, 0);
    cpShapeSetFriction(shape, pile::block_friction);
    cpShapeSetElasticity(shape, block.bounce);
    if (collide != Collide::always)
        cpShapeSetFilter(shape, cpShapeFilterNew(fresh_blocks, CP_ALL_CATEGORIES, CP_ALL_CATEGORIES));
    return cpSpaceAddShape(space, shape);
}

}  // namespace

StormRun storm_in_box2d(int rows, bool blocks_collide) {
    const std::vector<BlockPlan> blocks = storm_blocks(rows);
    const std::int64_t heap_before = heap_bytes();
    const auto world = std::make_unique<b2World>(to_metres({0, 980}));
    for (const Rect wall : storm_walls) {
        const b2Vec2 half = to_metres(to_vec({wall.width, wall.height}) * 0.5F);
        b2BodyDef definition;
        definition.position = to_metres(to_vec({wall.x, wall.y})) + half;
        b2PolygonShape box;
        box.SetAsBox(half.x, half.y);
        world->CreateBody(&definition)->CreateFixture(&box, 0)->SetFriction(pile::block_friction);
    }
    std::vector<b2Body*> bodies;
    StormRun run;
    run.play(
        heap_before,
        [&](int tick) {
            if (tick > 0) return world->Step(step_seconds, 8, 3);
            for (const BlockPlan& block : blocks)
                bodies.push_back(add_box2d_block(*world, block, blocks_collide));
        },
        [&] { return std::ranges::any_of(bodies, &b2Body::IsAwake); });
    for (std::size_t i = 0; i < blocks.size(); ++i)
        run.blocks.push_back(
            {to_px(bodies[i]->GetPosition()), blocks[i].size, to_degrees(bodies[i]->GetAngle())});
    return run;
}

StormRun storm_in_chipmunk(int rows, Collide collide) {
    const std::vector<BlockPlan> blocks = storm_blocks(rows);
    const std::int64_t heap_before = heap_bytes();
    cpSpace* space = quiet_chipmunk_space();
    cpSpaceUseSpatialHash(space, 8, 10 * static_cast<int>(blocks.size()));
    cpSpaceSetGravity(space, {0, 980});
    cpSpaceSetSleepTimeThreshold(space, 0.5);
    std::vector<cpShape*> walls;
    for (const Rect wall : storm_walls) {
        const cpBB box = cpBBNew(wall.x, wall.y, wall.right(), wall.bottom());
        walls.push_back(cpSpaceAddShape(space, cpBoxShapeNew2(cpSpaceGetStaticBody(space), box, 0)));
        // Chipmunk multiplies the two shapes' values.
        cpShapeSetFriction(walls.back(), 1);
        cpShapeSetElasticity(walls.back(), 1);
    }
    std::vector<cpShape*> shapes;
    StormRun run;
    const auto step = [&](int tick) {
        if (tick == 0) {
            for (const BlockPlan& block : blocks) shapes.push_back(add_chipmunk_block(space, block, collide));
            return;
        }
        cpSpaceStep(space, tick_seconds);
        if (collide == Collide::once_touched) std::ranges::for_each(shapes, make_solid_if_touched);
    };
    // One that has gone through a wall falls for ever, and does not count.
    const auto is_awake = [](const cpShape* shape) {
        const cpBody* body = cpShapeGetBody(shape);
        return cpBodyIsSleeping(body) == 0 && cpBodyGetPosition(body).y < 640;
    };
    run.play(heap_before, step, [&] { return std::ranges::any_of(shapes, is_awake); });
    cpSpaceFree(space);
    for (std::size_t i = 0; i < blocks.size(); ++i) {
        cpBody* body = cpShapeGetBody(shapes[i]);
        const cpVect centre = cpBodyGetPosition(body);
        run.blocks.push_back({{static_cast<float>(centre.x), static_cast<float>(centre.y)},
                              blocks[i].size,
                              cpBodyGetAngle(body) / radians_per_degree});
        cpShapeFree(shapes[i]);
        cpBodyFree(body);
    }
    for (cpShape* wall : walls) cpShapeFree(wall);
    return run;
}

}  // namespace rubble
