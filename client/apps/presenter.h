#pragma once

#include "client/apps/options.h"
#include "client/render/conversation.h"
#include "client/render/renderer.h"

namespace rubble {

/// Turns a source into pictures: it keeps the renderer up to date and moves the camera.
class Presenter {
public:
    Presenter(Source& source, const ClientCommand& command);

    /// Takes in the source's news. Call it after each advance, even if nothing will be drawn.
    void observe();

    const Surface& draw(Pixel size);
    /// For while the source has no match.
    const Surface& draw_waiting(Pixel size, std::string_view words, std::optional<double> progress);
    /// As of the last draw().
    const Camera& camera() const { return camera_; }

    /// Goes on to the next player, and after the last to the whole level.
    void focus_next();
    /// Stops following, and moves by screen pixels.
    void pan(Vec2 by);
    void magnify(float factor);

    /// Saves the screenshot and prints the state, if the command asks for them and there is a match.
    void report();

    Overlays overlays;
    Conversation conversation;

private:
    Scene scene() const;
    Vec2 point_of_interest(const Scene& shown) const;
    void resize(Pixel size);

    Source& source_;
    const ClientCommand& command_;
    std::uint32_t generation_ = 0;
    std::optional<Renderer> renderer_;
    Surface picture_;
    Font font_;
    Camera camera_;
    std::string tracked_;
    std::optional<float> zoom_;
    std::optional<Vec2> focus_;
    bool panned_ = false;
    double focused_at_ticks_ = 0;
};

}  // namespace rubble
