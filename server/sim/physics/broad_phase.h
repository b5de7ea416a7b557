#pragma once

#include <optional>
#include <span>
#include <utility>
#include <vector>

#include <boost/unordered/unordered_flat_set.hpp>

#include "common/world/rect_tree.h"
#include "server/sim/physics/physics.h"

// Finds the pairs of shapes that may touch within one tick.
//
// Box2D's tree holds only what keeps still: the ground, and bodies that sleep. A body leaves it when it
// wakes. There each of its parts would be moved alone, inside a margin as large as itself, and a heap of
// pieces would have ten contacts for each that touches. Here the awake bodies are paired as wholes first, and
// then their parts.
namespace rubble {

/// A fixture, or one edge of a chain.
struct BodyPart {
    b2FixtureProxy* proxy = nullptr;
    /// How far a turn of a radian can move its outline.
    float reach = 0;

    b2Fixture& fixture() const { return *proxy->fixture; }
};

/// In the order that Box2D's contacts have: an edge comes first, and a circle last.
using PartPair = std::pair<BodyPart, BodyPart>;

class BroadPhase {
public:
    explicit BroadPhase(b2World& physics) : physics_(physics) {}

    /// Takes in a body that has woken. They are numbered from 0, and each must be covered before pairs are
    /// found.
    /// Returns the greatest reach of its parts.
    float add(b2Body& body);
    /// Gives a body boxes that hold it while its centre moves within `way` of where it is, and it turns by up
    /// to `turn`. Returns the box of them all.
    b2AABB cover(int number, const b2AABB& way, float turn);
    /// Gives the pair of a contact, unless that has been given out.
    std::optional<PartPair> claim(b2Contact& contact);
    /// The pairs of the bodies that have been covered since the last call, but for those that have been given
    /// out.
    std::span<const PartPair> find_pairs();

    /// For a body that is no longer awake.
    static void put_back_in_tree(b2Body& body);

    /// For Box2D's tree to call.
    bool QueryCallback(int32 proxy_id);  // NOLINT(readability-identifier-naming)

private:
    struct BoxedPart {
        b2AABB box;
        BodyPart part;
    };
    struct AwakeBody {
        b2Body* body = nullptr;
        std::size_t first_part = 0;
        std::size_t parts = 0;
        bool is_waiting = false;
    };

    std::span<BoxedPart> parts_of(const AwakeBody& awake) {
        return std::span(parts_).subspan(awake.first_part, awake.parts);
    }
    void pair_with(const BoxedPart& other, std::span<const BoxedPart> parts);
    bool claim(const PartPair& pair);

    b2World& physics_;
    std::vector<AwakeBody> bodies_;
    std::vector<b2AABB> boxes_;
    std::vector<BoxedPart> parts_;
    /// Of the first so many bodies.
    RectTree tree_;
    std::size_t in_tree_ = 0;
    /// Those that have new boxes.
    std::vector<int> waiting_;
    /// It is only ever asked, so its order does not matter.
    boost::unordered_flat_set<std::pair<const b2FixtureProxy*, const b2FixtureProxy*>> given_;

    std::vector<PartPair> found_;
    std::vector<std::uint32_t> neighbours_;
    std::vector<BoxedPart> near_parts_;
    std::vector<b2FixtureProxy*> still_parts_;
};

}  // namespace rubble
