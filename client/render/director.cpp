#include "client/render/director.h"

#include <cmath>

#include "client/scene/positions.h"

namespace rubble {
namespace {

/// The camera closes all but 1/e of the gap to its subject in this long.
constexpr double camera_lag_ticks = 9;

/// The middle of those that `counts`, if there are any.
template <typename Characters, typename Counts>
std::optional<Vec2> middle_of(const Characters& characters, Counts counts) {
    Vec2 sum;
    int count = 0;
    for (const CharacterView& character : characters) {
        if (!counts(character)) continue;
        sum = sum + position_of(character);
        ++count;
    }
    return count > 0 ? std::optional(sum * (1 / static_cast<float>(count))) : std::nullopt;
}

/// The followed player's character. A player who has none watches whoever has, as in a game of turns, and
/// between turns the camera stays where it was.
Vec2 point_of_interest(const Scene& shown, std::optional<Vec2> last) {
    const std::vector<CharacterView>& players = shown.view.characters;
    if (const CharacterView* own = shown.protagonist()) {
        if (!own->is_bodiless) return position_of(*own);
        return middle_of(players, [](const CharacterView& other) { return other.alive; })
            .value_or(last.value_or(position_of(*own)));
    }
    const Rect bounds = shown.world.level().bounds;
    std::optional<Vec2> mean =
        middle_of(players, [](const CharacterView& other) { return !other.is_bodiless; });
    if (!mean) mean = middle_of(shown.view.npcs, [](const CharacterView& npc) { return npc.alive; });
    if (!mean) return to_vec({bounds.x + bounds.width / 2, bounds.y + bounds.height / 2});
    // Those who drop in from above would drag the view off the level.
    return {mean->x, std::max(mean->y, static_cast<float>(bounds.y) + follow_margin_px)};
}

}  // namespace

std::optional<Slot> Director::slot_in(const View& view, std::optional<Slot> own) const {
    const auto followed = std::ranges::find(view.characters, followed_, &CharacterView::name);
    return followed != view.characters.end() ? followed->slot : own;
}

const Camera& Director::aim(const Scene& scene, Vec2 screen) {
    if (!panned_) {
        const Vec2 goal = point_of_interest(scene, focus_);
        const double elapsed_ticks = std::max(std::abs(scene.time - focused_at_ticks_), 0.5);
        focus_ = goal + (focus_.value_or(goal) - goal) *
                            static_cast<float>(std::exp(-elapsed_ticks / camera_lag_ticks));
        focused_at_ticks_ = scene.time;
    }
    screen_ = screen;
    const Rect bounds = scene.world.level().bounds;
    has_had_a_subject_ = has_had_a_subject_ ||
                         std::ranges::count(scene.view.characters, false, &CharacterView::is_bodiless) > 0;
    const bool is_close = scene.slot && (has_had_a_subject_ || scene.protagonist() == nullptr);
    const float zoom = zoom_.value_or((is_close ? close_zoom : overview_zoom)(bounds, screen));
    return camera_ = camera_on(*focus_, zoom, bounds, screen);
}

void Director::cut() {
    focus_.reset();
    has_had_a_subject_ = false;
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
