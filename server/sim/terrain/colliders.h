#pragma once

#include <functional>
#include <span>
#include <vector>

#include "common/core/archive.h"
#include "common/world/world.h"
#include "server/sim/physics/physics.h"

namespace rubble {

/// The static world as Box2D sees it: one body of chains for each chunk. A chunk gets its body only once
/// something comes near, so a large level costs no more than a small one.
class Colliders {
public:
    Colliders(b2World& physics, const World& world);

    /// Builds the chunks that a body in this area could touch.
    void prepare(Rect area);
    /// Builds again the chunks that edits changed, and wakes only what the edits touched.
    void refresh(std::span<const Rect> edited);

    /// For a checkpoint: which chunks are built, and each one's body or null.
    void serialize(Archive& archive, const std::function<void(b2Body*&)>& serialize_body);

private:
    struct ChunkCollider {
        bool built = false;
        b2Body* body = nullptr;
    };

    void build(std::size_t chunk);
    void demolish(std::size_t chunk);

    b2World& physics_;
    const World& world_;
    const Mask& blocked_;
    /// Whether any material has its own friction or bounce.
    bool has_surface_materials_;
    std::vector<ChunkCollider> chunks_;
};

}  // namespace rubble
