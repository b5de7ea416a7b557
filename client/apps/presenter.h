#pragma once

#include "client/apps/options.h"
#include "client/render/conversation.h"
#include "client/render/director.h"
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
    const Camera& camera() const { return director_.camera(); }

    void focus_next() { director_.follow_next(source_.view()); }
    void pan(Vec2 by) { director_.pan(by); }
    void magnify(float factor) { director_.magnify(factor); }

    /// Saves the screenshot and prints the state, if the command asks for them and there is a match.
    void report();

    Overlays overlays;
    Conversation conversation;

private:
    Scene scene() const;
    void resize(Pixel size);

    Source& source_;
    const ClientCommand& command_;
    std::uint32_t generation_ = 0;
    std::optional<Renderer> renderer_;
    Surface picture_;
    Font font_;
    Director director_;
};

}  // namespace rubble
