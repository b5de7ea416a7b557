#include "client/apps/presenter.h"

#include "client/apps/console.h"
#include "common/core/files.h"
#include "common/core/png.h"

namespace rubble {

Presenter::Presenter(Source& source, const ClientCommand& command)
    : source_(source), command_(command), director_(command.follow, command.zoom) {
    overlays.colliders = command.colliders;
    resize(command.size);
}

Scene Presenter::scene() const {
    const View& view = source_.view();
    return {source_.setup().settings, source_.world(), view, source_.time(),
            director_.slot_in(view, source_.slot())};
}

void Presenter::observe() {
    if (source_.generation() == 0) return;
    if (source_.generation() != generation_) {
        generation_ = source_.generation();
        renderer_.emplace(*source_.setup().level, source_.setup().settings);
        director_.cut();
        conversation = {.draft = conversation.draft};
    }
    const std::vector<Rect> changes = source_.take_changes();
    const std::vector<Event> events = source_.take_events();
    renderer_->observe(scene(), changes, events);
    conversation.observe(events, source_.player());
}

void Presenter::resize(Pixel size) {
    if (size != Pixel{picture_.width, picture_.height}) picture_ = Surface(size.x, size.y);
}

const Surface& Presenter::draw(Pixel size) {
    const Scene shown = scene();
    if (command_.bare && command_.headless) return picture_ = renderer_->draw_bare(shown);
    resize(size);
    renderer_->draw(picture_, shown, director_.aim(shown, picture_.size()), overlays);
    draw_conversation(Hud(picture_, font_), shown, conversation);
    return picture_;
}

const Surface& Presenter::draw_waiting(Pixel size, std::string_view words, std::optional<double> progress) {
    resize(size);
    draw_waiting_screen(Hud(picture_, font_), words, progress);
    return picture_;
}

void Presenter::report() {
    if (!renderer_) return;
    if (command_.json) {
        const std::deque<Event>& events = renderer_->recent_events();
        print_state(source_, std::vector(events.begin(), events.end()));
    }
    if (command_.screenshot.empty()) return;
    const Image image =
        image_of(command_.bare ? renderer_->draw_bare(scene()) : draw({picture_.width, picture_.height}));
    write_file(command_.screenshot, encode_png(image));
}

}  // namespace rubble
