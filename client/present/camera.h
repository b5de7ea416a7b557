#pragma once

#include <algorithm>
#include <optional>
#include <string>

#include "client/present/devices.h"
#include "client/scene/scene.h"
#include "common/world/cues.h"

namespace rubble {

inline constexpr float least_zoom = 0.5F;
inline constexpr float greatest_zoom = 8;

struct Camera {
    /// The point of the world at the screen's top left corner.
    Vec2 corner;
    /// The screen's units to a pixel of the world.
    float zoom = 1;

    Vec2 to_world(Vec2 screen) const { return corner + screen * (1 / zoom); }
    Vec2 to_screen(Vec2 world) const { return (world - corner) * zoom; }
    /// Holds every pixel of the world that is on a screen of that size.
    Rect area_in_view(Vec2 screen) const {
        const Pixel first = pixel_at(corner);
        const Pixel size = pixel_at(screen * (1 / zoom)) + Pixel{2, 2};
        return {first.x, first.y, size.x, size.y};
    }
};

/// The zoom that shows as much of the level as can be made out. An upright screen is filled from top to
/// bottom.
float overview_zoom(Rect bounds, Vec2 screen);
/// The zoom for following one character.
float close_zoom(Rect bounds, Vec2 screen);

/// Centred on `focus` as far as the level's sides and bottom allow. The sky above it is open.
Camera camera_on(Vec2 focus, float zoom, Rect bounds, Vec2 screen);

/// The part of the screen that the match is seen through.
struct Framing {
    /// From the screen's top left corner.
    Vec2 size;
    float density = 1;
    /// With thumbs on the screen, the camera passes the level's edges to keep its subject within this.
    std::optional<Box> clear;
};

/// Chooses whom to follow, and moves the camera after them or as the rules direct.
class Director {
public:
    Director() = default;
    Director(std::string followed, std::optional<float> zoom) : followed_(std::move(followed)), zoom_(zoom) {}

    /// The followed player's, or else `own`.
    std::optional<Slot> slot_in(const View& view, std::optional<Slot> own) const;

    /// Moves on to the scene's moment. `cue` may be null.
    const Camera& aim(const Scene& scene, const Framing& framing, const CameraCue* cue = nullptr);
    /// As of the last aim().
    const Camera& camera() const { return camera_; }
    /// The point of the world in the middle of the picture.
    Vec2 middle() const { return camera_.to_world(size_ * 0.5F); }

    /// Jumps to the subject at the next aim(), as for a new level.
    void cut();
    /// The next player, and after the last the whole level.
    void follow_next(const View& view);
    /// Stops following, and moves by the screen's units.
    void pan(Vec2 by);
    /// With `about`, it stops following, and that point of the screen stays on the same point of the world.
    void magnify(float factor, std::optional<Vec2> about = std::nullopt);

private:
    std::optional<Vec2> directed_centre(const Scene& scene, const CameraCue& cue);

    std::string followed_;
    std::optional<float> zoom_;
    /// The rules' factor on the zoom, on its way to what they ask for.
    float directed_zoom_ = 1;
    /// Where and when the thing that the rules follow was last seen.
    std::optional<Target> last_followed_;
    Vec2 last_place_;
    Tick last_seen_at_ = 0;
    Camera camera_;
    Vec2 size_;
    std::optional<Vec2> focus_;
    bool panned_ = false;
    /// Until some player has had a character, a player is shown the whole level.
    bool has_had_a_subject_ = false;
    double aimed_at_ticks_ = 0;
};

}  // namespace rubble
