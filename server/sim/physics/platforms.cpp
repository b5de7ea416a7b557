#include "server/sim/physics/platforms.h"

#include "server/sim/terrain/outline.h"

namespace rubble {
namespace {

void add_top_faces(b2Body& body, const Outline& outline, const Level& level) {
    const std::vector<Vec2>& points = outline.points;
    for (std::size_t i = 0; i + 1 < points.size(); ++i) {
        const Vec2 along = points[i + 1] - points[i];
        if (along.x < 0.3F * length(along)) continue;
        b2EdgeShape edge;
        edge.SetOneSided(to_metres(i > 0 ? points[i - 1] : outline.before), to_metres(points[i]),
                         to_metres(points[i + 1]),
                         to_metres(i + 2 < points.size() ? points[i + 2] : outline.after));
        const Vec2 inside = to_px(body.GetPosition()) + points[i] + along * 0.5F + Vec2{0, 0.5F};
        const Material& material = level.material(level.ground_materials.at(pixel_at(inside)));
        b2FixtureDef fixture = fixture_made_of(material);
        fixture.shape = &edge;
        fixture.filter.categoryBits = category::ground | category::platform;
        body.CreateFixture(&fixture);
    }
}

}  // namespace

bool platform_bears(const b2Contact& contact, const Gap& gap, bool was_touching) {
    if (gap.axis.y > -0.3F) return false;
    // What it bore in the last step is on top, however hard that is pressed in.
    if (was_touching && contact.IsEnabled()) return true;
    // Along the normal, since what slides up a ramp rises too. A body that has only just met it is not
    // emerging, although it may be rising: a spin or a blow has brought it down.
    const bool emerges =
        was_touching && b2Dot(contact.GetFixtureB()->GetBody()->GetLinearVelocity(), gap.axis) > 1;
    return -gap.width * px_per_metre < (emerges ? 0 : deepest_on_platform_px);
}

void leave_platforms(b2Body& body) {
    for (b2ContactEdge* edge = body.GetContactList(); edge != nullptr; edge = edge->next) {
        if (is_with_platform(*edge->contact)) edge->contact->SetEnabled(false);
    }
}

void make_platforms(b2World& physics, const Level& level) {
    const Mask& platforms = level.platforms;
    for (std::size_t chunk = 0; chunk < platforms.chunks().size(); ++chunk) {
        if (platforms.chunks()[chunk] == Chunk{}) continue;
        const Rect rect = platforms.chunk_rect(chunk);
        b2BodyDef definition;
        definition.position = to_metres(to_vec({rect.x, rect.y}));
        b2Body* body = physics.CreateBody(&definition);
        for (const Outline& outline : trace_outlines(platforms, chunk)) add_top_faces(*body, outline, level);
    }
}

}  // namespace rubble
