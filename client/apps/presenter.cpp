#include "client/apps/presenter.h"

#include <cmath>

#include "client/apps/console.h"
#include "client/scene/positions.h"
#include "common/core/files.h"
#include "common/core/png.h"

namespace rubble {
namespace {

/// The camera closes all but 1/e of the gap to its subject in this long.
constexpr double camera_lag_ticks = 9;

}  // namespace

Presenter::Presenter(Source& source, const ClientCommand& command)
    : source_(source), command_(command), tracked_(command.follow), zoom_(command.zoom) {
    overlays.colliders = command.colliders;
    resize(command.size);
}

Scene Presenter::scene() const {
    const View& view = source_.view();
    const auto followed = std::ranges::find(view.characters, tracked_, &CharacterView::name);
    return {source_.setup().settings, source_.world(), view, source_.time(),
            followed != view.characters.end() ? followed->slot : source_.slot()};
}

void Presenter::observe() {
    if (source_.generation() == 0) return;
    if (source_.generation() != generation_) {
        generation_ = source_.generation();
        renderer_.emplace(*source_.setup().level, source_.setup().settings);
        focus_.reset();
        panned_ = false;
        conversation = {.draft = conversation.draft};
    }
    const std::vector<Rect> changes = source_.take_changes();
    const std::vector<Event> events = source_.take_events();
    renderer_->observe(scene(), changes, events);
    conversation.observe(events, source_.player());
}

Vec2 Presenter::point_of_interest(const Scene& shown) const {
    if (const CharacterView* protagonist = shown.protagonist()) return position_of(*protagonist);
    const Rect bounds = shown.world.level().bounds;
    const std::vector<CharacterView>& characters = shown.view.characters;
    if (characters.empty()) return to_vec({bounds.x + bounds.width / 2, bounds.y + bounds.height / 2});
    Vec2 sum;
    for (const CharacterView& character : characters) sum = sum + position_of(character);
    const Vec2 mean = sum * (1 / static_cast<float>(characters.size()));
    // Those who drop in from above would drag the view off the level.
    return {mean.x, std::max(mean.y, static_cast<float>(bounds.y) + follow_margin_px)};
}

void Presenter::resize(Pixel size) {
    if (size != Pixel{picture_.width, picture_.height}) picture_ = Surface(size.x, size.y);
}

const Surface& Presenter::draw(Pixel size) {
    const Scene shown = scene();
    if (command_.bare && command_.headless) return picture_ = renderer_->draw_bare(shown);
    resize(size);
    if (!panned_) {
        const Vec2 goal = point_of_interest(shown);
        const double elapsed_ticks = std::max(std::abs(shown.time - focused_at_ticks_), 0.5);
        focus_ = goal + (focus_.value_or(goal) - goal) *
                            static_cast<float>(std::exp(-elapsed_ticks / camera_lag_ticks));
        focused_at_ticks_ = shown.time;
    }
    const Rect bounds = shown.world.level().bounds;
    const float zoom = zoom_.value_or((shown.slot ? close_zoom : overview_zoom)(bounds, picture_.size()));
    camera_ = camera_on(*focus_, zoom, bounds, picture_.size());
    renderer_->draw(picture_, shown, camera_, overlays);
    draw_conversation(Hud(picture_, font_), shown, conversation);
    return picture_;
}

const Surface& Presenter::draw_waiting(Pixel size, std::string_view words, std::optional<double> progress) {
    resize(size);
    draw_waiting_screen(Hud(picture_, font_), words, progress);
    return picture_;
}

void Presenter::focus_next() {
    const std::vector<CharacterView>& characters = source_.view().characters;
    auto next = std::ranges::find(characters, tracked_, &CharacterView::name);
    next = next == characters.end() ? characters.begin() : next + 1;
    tracked_ = next == characters.end() ? "" : next->name;
    panned_ = false;
}

void Presenter::pan(Vec2 by) {
    focus_ = camera_.to_world(picture_.size() * 0.5F + by);
    panned_ = true;
}

void Presenter::magnify(float factor) {
    zoom_ = std::clamp(camera_.zoom * factor, least_zoom, greatest_zoom);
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
