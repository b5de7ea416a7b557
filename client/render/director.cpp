#include "client/render/director.h"

#include <cmath>

#include "client/scene/positions.h"

namespace rubble {
namespace {

/// The camera closes all but 1/e of the gap to its subject in this long.
constexpr double camera_lag_ticks = 9;

Vec2 point_of_interest(const Scene& shown) {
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

}  // namespace

std::optional<Slot> Director::slot_in(const View& view, std::optional<Slot> own) const {
    const auto followed = std::ranges::find(view.characters, followed_, &CharacterView::name);
    return followed != view.characters.end() ? followed->slot : own;
}

const Camera& Director::aim(const Scene& scene, Vec2 screen) {
    if (!panned_) {
        const Vec2 goal = point_of_interest(scene);
        const double elapsed_ticks = std::max(std::abs(scene.time - focused_at_ticks_), 0.5);
        focus_ = goal + (focus_.value_or(goal) - goal) *
                            static_cast<float>(std::exp(-elapsed_ticks / camera_lag_ticks));
        focused_at_ticks_ = scene.time;
    }
    screen_ = screen;
    const Rect bounds = scene.world.level().bounds;
    const float zoom = zoom_.value_or((scene.slot ? close_zoom : overview_zoom)(bounds, screen));
    return camera_ = camera_on(*focus_, zoom, bounds, screen);
}

void Director::cut() {
    focus_.reset();
    panned_ = false;
}

void Director::follow_next(const View& view) {
    auto next = std::ranges::find(view.characters, followed_, &CharacterView::name);
    next = next == view.characters.end() ? view.characters.begin() : next + 1;
    followed_ = next == view.characters.end() ? "" : next->name;
    panned_ = false;
}

void Director::pan(Vec2 by) {
    camera_.corner = camera_.to_world(by);
    focus_ = camera_.to_world(screen_ * 0.5F);
    panned_ = true;
}

void Director::magnify(float factor) {
    zoom_ = std::clamp(camera_.zoom * factor, least_zoom, greatest_zoom);
}

}  // namespace rubble
