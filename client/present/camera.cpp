#include "client/present/camera.h"

#include <cmath>

#include "client/scene/positions.h"

namespace rubble {
namespace {

constexpr float close_view_side_px = 480;
/// The focus may come this near the level's top before the camera rises above it.
constexpr float follow_margin_px = 40;
/// The camera closes all but 1/e of the gap to its subject in this long.
constexpr double camera_lag_ticks = 9;
/// The camera stays this long where what it followed has gone, so that a shot's blast is seen.
constexpr Tick linger_ticks = 30;
/// From the subject's centre to a thumb.
constexpr float thumb_margin_px = 24;
/// On a phone, a character is too small to play at less.
constexpr float least_touch_zoom = 1;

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

/// It follows from the time alone, so a recording shakes as the match did.
Vec2 shake_of(const CameraCue& cue, double time) {
    const double age = time - cue.shaken_at;
    if (age < 0 || age >= camera_shake_ticks) return {};
    const double reach = cue.shake_px * (1 - age / camera_shake_ticks);
    return {static_cast<float>(reach * std::sin(age * 1.9)), static_cast<float>(reach * std::cos(age * 1.3))};
}

void keep_within(Box clear, Vec2 subject, Rect bounds, Camera& camera) {
    // Whoever falls out of the level is not followed there.
    subject.x = std::clamp(subject.x, static_cast<float>(bounds.x), static_cast<float>(bounds.right()));
    subject.y = std::min(subject.y, static_cast<float>(bounds.bottom()));
    const Vec2 margin{thumb_margin_px, thumb_margin_px};
    const Vec2 least = subject + margin - clear.far_corner() * (1 / camera.zoom);
    const float most_x = subject.x - margin.x - clear.corner.x / camera.zoom;
    camera.corner = {std::max(std::min(camera.corner.x, most_x), least.x),
                     std::max(camera.corner.y, least.y)};
}

}  // namespace

float overview_zoom(Rect bounds, Vec2 screen) {
    const Vec2 size = to_vec({bounds.width, bounds.height});
    const float fit =
        screen.y > screen.x ? screen.y / size.y : std::min(screen.x / size.x, screen.y / size.y);
    return std::clamp(fit, least_zoom, greatest_zoom / 2);
}

float close_zoom(Rect bounds, Vec2 screen) {
    return std::clamp(std::min(screen.x, screen.y) / close_view_side_px, overview_zoom(bounds, screen),
                      greatest_zoom);
}

Camera camera_on(Vec2 focus, float zoom, Rect bounds, Vec2 screen) {
    const Vec2 seen = screen * (1 / zoom);
    const Vec2 low = to_vec({bounds.x, bounds.y});
    const Vec2 high = to_vec({bounds.right(), bounds.bottom()}) - seen;
    Vec2 corner = focus - seen * 0.5F;
    corner.x = high.x < low.x ? (low.x + high.x) / 2 : std::clamp(corner.x, low.x, high.x);
    corner.y = std::min(std::max(corner.y, std::min(low.y, focus.y - follow_margin_px)), high.y);
    return {corner, zoom};
}

std::optional<Slot> Director::slot_in(const View& view, std::optional<Slot> own) const {
    const auto followed = std::ranges::find(view.characters, followed_, &CharacterView::name);
    return followed != view.characters.end() ? followed->slot : own;
}

std::optional<Vec2> Director::directed_centre(const Scene& scene, const CameraCue& cue) {
    if (const auto place = cue.follow ? place_of(*cue.follow, scene.view, scene.world) : std::nullopt) {
        last_followed_ = cue.follow;
        last_seen_at_ = scene.view.tick;
        return last_place_ = place->character != nullptr ? position_of(*place->character) : place->centre;
    }
    const bool has_just_gone =
        cue.follow && cue.follow == last_followed_ && scene.view.tick - last_seen_at_ < linger_ticks;
    return has_just_gone ? last_place_ : cue.at;
}

const Camera& Director::aim(const Scene& scene, const Framing& framing, const CameraCue* cue) {
    const std::optional<Vec2> directed = cue ? directed_centre(scene, *cue) : std::nullopt;
    const Vec2 subject = directed.value_or(point_of_interest(scene, focus_));
    const double elapsed_ticks = std::max(std::abs(scene.time - aimed_at_ticks_), 0.25);
    const float lag = focus_ ? static_cast<float>(std::exp(-elapsed_ticks / camera_lag_ticks)) : 0;
    aimed_at_ticks_ = scene.time;
    if (!panned_) {
        focus_ = subject + (focus_.value_or(subject) - subject) * lag;
        const float wanted = cue ? cue->zoom : 1;
        directed_zoom_ = wanted * std::pow(directed_zoom_ / wanted, lag);
        if (std::abs(directed_zoom_ / wanted - 1) < 0.002F) directed_zoom_ = wanted;
    }
    size_ = framing.size;
    const Rect bounds = scene.world.level().bounds;
    has_had_a_subject_ = has_had_a_subject_ ||
                         std::ranges::count(scene.view.characters, false, &CharacterView::is_bodiless) > 0;
    const bool is_close = directed || (scene.slot && (has_had_a_subject_ || scene.protagonist() == nullptr));
    float usual = (is_close ? close_zoom : overview_zoom)(bounds, size_);
    if (is_close && framing.clear) usual = std::max(usual, least_touch_zoom);
    const float zoom = std::clamp(zoom_.value_or(usual) * directed_zoom_, least_zoom, greatest_zoom);

    camera_ = camera_on(focus_.value_or(subject), zoom, bounds, size_);
    if (is_close && framing.clear) keep_within(*framing.clear, focus_.value_or(subject), bounds, camera_);
    if (cue && !panned_) camera_.corner = camera_.corner + shake_of(*cue, scene.time);
    // On whole pixels of the device, the ground does not shimmer.
    const float grain = zoom * framing.density;
    camera_.corner = {std::round(camera_.corner.x * grain) / grain,
                      std::round(camera_.corner.y * grain) / grain};
    return camera_;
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
    focus_ = middle();
    panned_ = true;
}

void Director::magnify(float factor, std::optional<Vec2> about) {
    const Vec2 pivot = about.value_or(size_ * 0.5F);
    const Vec2 held = camera_.to_world(pivot);
    camera_.zoom = std::clamp(camera_.zoom * factor, least_zoom, greatest_zoom);
    camera_.corner = held - pivot * (1 / camera_.zoom);
    zoom_ = camera_.zoom / directed_zoom_;
    if (about) pan({});
}

}  // namespace rubble
