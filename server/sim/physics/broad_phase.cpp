// This file is compiled without access control.

#include "server/sim/physics/broad_phase.h"

#include "server/sim/physics/gaps.h"

namespace rubble {
namespace {

/// All of a body's fixtures have one filter.
bool may_collide(const b2Body& a, const b2Body& b) {
    const b2Filter& first = a.GetFixtureList()->GetFilterData();
    const b2Filter& second = b.GetFixtureList()->GetFilterData();
    if ((first.groupIndex | second.groupIndex) != 0 && ignores_ground(is_passing(a) ? b : a)) return false;
    return (first.maskBits & second.categoryBits) != 0 && (second.maskBits & first.categoryBits) != 0 &&
           a.ShouldCollide(&b);
}

/// Without branches, which a search could not predict.
bool boxes_overlap(const b2AABB& a, const b2AABB& b) {
    return std::min(std::min(a.upperBound.x - b.lowerBound.x, a.upperBound.y - b.lowerBound.y),
                    std::min(b.upperBound.x - a.lowerBound.x, b.upperBound.y - a.lowerBound.y)) >= 0;
}

int rank_of(const BodyPart& part) {
    const b2Shape::Type type = part.fixture().GetType();
    return type == b2Shape::e_circle ? 2 : type == b2Shape::e_polygon ? 1 : 0;
}

}  // namespace

float BroadPhase::add(b2Body& body) {
    b2BroadPhase& still = physics_.m_contactManager.m_broadPhase;
    // Box2D notes what it is given, for a search for pairs that is never made.
    still.m_moveCount = 0;
    const std::size_t first = parts_.size();
    float reach = 0;
    for (b2Fixture* fixture = body.GetFixtureList(); fixture != nullptr; fixture = fixture->GetNext()) {
        if (fixture->m_proxyCount > 0) fixture->DestroyProxies(&still);
        parts_.push_back({{}, {fixture->m_proxies, reach_of(*fixture)}});
        reach = std::max(reach, parts_.back().part.reach);
    }
    bodies_.push_back({&body, first, parts_.size() - first});
    boxes_.emplace_back();
    return reach;
}

void BroadPhase::put_back_in_tree(b2Body& body) {
    b2BroadPhase& still = body.m_world->m_contactManager.m_broadPhase;
    for (b2Fixture* fixture = body.GetFixtureList(); fixture != nullptr; fixture = fixture->GetNext()) {
        if (fixture->m_proxyCount == 0 && body.IsEnabled())
            fixture->CreateProxies(&still, body.GetTransform());
    }
}

b2AABB BroadPhase::cover(int number, const b2AABB& way, float turn) {
    AwakeBody& awake = bodies_[number];
    b2AABB whole{{b2_maxFloat, b2_maxFloat}, {-b2_maxFloat, -b2_maxFloat}};
    for (auto& [box, part] : parts_of(awake)) {
        part.fixture().GetShape()->ComputeAABB(&box, awake.body->GetTransform(), 0);
        // No turn takes a point further than across its circle.
        const float arc = std::min(turn, 2.0F) * part.reach;
        box.lowerBound += way.lowerBound - b2Vec2(arc, arc);
        box.upperBound += way.upperBound + b2Vec2(arc, arc);
        whole.Combine(box);
    }
    boxes_[number] = whole;
    if (std::cmp_less(number, in_tree_)) tree_.enlarge(number, pixels_under(whole));
    if (!std::exchange(awake.is_waiting, true)) waiting_.push_back(number);
    return whole;
}

bool BroadPhase::claim(const PartPair& pair) {
    return given_.insert(std::minmax<const b2FixtureProxy*>({pair.first.proxy, pair.second.proxy})).second;
}

std::optional<PartPair> BroadPhase::claim(b2Contact& contact) {
    const auto part_of = [](b2Fixture& fixture, int child) {
        return BodyPart{&fixture.m_proxies[child], reach_of(fixture)};
    };
    const PartPair pair{part_of(*contact.GetFixtureA(), contact.GetChildIndexA()),
                        part_of(*contact.GetFixtureB(), contact.GetChildIndexB())};
    return claim(pair) ? std::optional(pair) : std::nullopt;
}

void BroadPhase::pair_with(const BoxedPart& other, std::span<const BoxedPart> parts) {
    for (const auto& [box, part] : parts) {
        if (!boxes_overlap(box, other.box) || !claim({other.part, part})) continue;
        found_.push_back(rank_of(other.part) <= rank_of(part) ? PartPair{other.part, part}
                                                              : PartPair{part, other.part});
    }
}

bool BroadPhase::QueryCallback(int32 proxy_id) {
    still_parts_.push_back(
        static_cast<b2FixtureProxy*>(physics_.m_contactManager.m_broadPhase.GetUserData(proxy_id)));
    return true;
}

std::span<const PartPair> BroadPhase::find_pairs() {
    found_.clear();
    if (std::exchange(in_tree_, bodies_.size()) != bodies_.size()) {
        std::vector<Rect> rects(boxes_.size());
        std::ranges::transform(boxes_, rects.begin(), pixels_under);
        tree_ = RectTree(rects);
        neighbours_.resize(boxes_.size());
    }
    given_.reserve(parts_.size());
    for (const int number : waiting_) {
        AwakeBody& awake = bodies_[number];
        awake.is_waiting = false;
        if (awake.body->GetFixtureList()->GetFilterData().maskBits == 0) continue;

        for (const std::uint32_t other :
             std::span(neighbours_).first(tree_.find(pixels_under(boxes_[number]), neighbours_))) {
            // One that is still waiting will find this one.
            const AwakeBody& neighbour = bodies_[other];
            if (&neighbour == &awake || neighbour.is_waiting ||
                !boxes_overlap(boxes_[number], boxes_[other]) || !may_collide(*awake.body, *neighbour.body))
                continue;
            near_parts_.clear();
            for (const BoxedPart& part : parts_of(awake)) {
                if (boxes_overlap(part.box, boxes_[other])) near_parts_.push_back(part);
            }
            for (const BoxedPart& part : parts_of(neighbour)) {
                if (boxes_overlap(part.box, boxes_[number])) pair_with(part, near_parts_);
            }
        }

        still_parts_.clear();
        physics_.m_contactManager.m_broadPhase.Query(this, boxes_[number]);
        for (b2FixtureProxy* still : still_parts_) {
            if (boxes_overlap(still->aabb, boxes_[number]) &&
                may_collide(*awake.body, *still->fixture->GetBody()))
                pair_with({still->aabb, {still, reach_of(*still->fixture)}}, parts_of(awake));
        }
    }
    waiting_.clear();
    return found_;
}

}  // namespace rubble
