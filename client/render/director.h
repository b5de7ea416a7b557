#pragma once

#include <string>

#include "client/render/camera.h"
#include "client/render/scene.h"

namespace rubble {

/// Chooses whom to follow, and moves the camera after them.
class Director {
public:
    Director() = default;
    Director(std::string followed, std::optional<float> zoom) : followed_(std::move(followed)), zoom_(zoom) {}

    /// The followed player's, or else `own`.
    std::optional<Slot> slot_in(const View& view, std::optional<Slot> own) const;
    /// Moves on to the scene's moment.
    const Camera& aim(const Scene& scene, Vec2 screen);
    /// As of the last aim().
    const Camera& camera() const { return camera_; }

    /// Jumps to the subject at the next aim(), as for a new level.
    void cut();
    /// Goes on to the next player, and after the last to the whole level.
    void follow_next(const View& view);
    /// Stops following, and moves by screen pixels.
    void pan(Vec2 by);
    void magnify(float factor);

private:
    std::string followed_;
    std::optional<float> zoom_;
    Camera camera_;
    Vec2 screen_;
    std::optional<Vec2> focus_;
    bool panned_ = false;
    /// Until some player has had a character, a player is shown the whole level.
    bool has_had_a_subject_ = false;
    double focused_at_ticks_ = 0;
};

}  // namespace rubble
