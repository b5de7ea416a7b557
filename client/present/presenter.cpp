#include "client/present/presenter.h"

#include <algorithm>
#include <utility>

#include "client/present/labels.h"
#include "common/core/text.h"

namespace rubble {
namespace {

constexpr std::size_t max_notices = 3;
constexpr float longest_frame_s = 0.1F;

}  // namespace

const std::string& title_of(const Level& level) {
    return level.presentation.title.empty() ? level.name : level.presentation.title;
}

Presenter::Presenter(PresenterOptions options, MeasureText measure)
    : options_(std::move(options)),
      measure_(std::move(measure)),
      director_(options_.follow, options_.zoom),
      controls_(options_.seat, options_.keys, display_, conversation_, director_) {
    if (options_.begins_with_help && options_.seat == Seat::player)
        controls_.help = Controls::Help::introducing;
}

void Presenter::set_viewport(Viewport viewport) {
    if (!std::exchange(has_viewport_, true)) {
        controls_.is_muted = viewport.muted;
        if (viewport.touch) controls_.device = Controls::Device::touch;
    }
    viewport_ = std::move(viewport);
}

bool Presenter::put(const DeviceEvent& event) {
    // Until there is a match, only the front end's own keys mean anything.
    const bool would_type =
        event.key == "Enter" || event.key == "NumpadEnter" || event.key.starts_with("Key");
    if (!has_level_ && event.kind == DeviceEvent::Kind::key_down && would_type) return false;
    return controls_.put(event);
}

void Presenter::notify(std::string_view text, bool is_error) {
    if (notices_.size() == max_notices) notices_.erase(notices_.begin());
    notices_.push_back({std::string(text), is_error});
}

void Presenter::begin_level(const Level& level) {
    has_level_ = true;
    director_.cut();
    conversation_.begin_level(level.presentation.help);
    controls_.begin_level(level.presentation.controls);
    recent_ = {};
    sounds_ = {};
    display_ = {};
}

Scene Presenter::followed(const Scene& scene) const {
    return {scene.settings, scene.world, scene.view, scene.time, director_.slot_in(scene.view, scene.slot)};
}

std::string Presenter::viewer_in(const Scene& scene) const {
    const CharacterView* row = scene.slot ? scene.protagonist() : followed(scene).protagonist();
    return row != nullptr ? row->name : "";
}

Wishes Presenter::control(const Scene& scene, Instant now) {
    const std::chrono::duration<float> elapsed = now - std::exchange(controlled_at_, now).value_or(now);
    const float elapsed_s = std::clamp(elapsed.count(), 0.0F, longest_frame_s);
    for (ClientNotice& notice : notices_) notice.age_s += elapsed_s;
    Wishes wishes;
    if (options_.seat == Seat::player) wishes.input = controls_.take_input(scene, scene.protagonist());
    wishes.deeds = controls_.take_deeds(scene.view, elapsed_s);
    wishes.focus = pixel_at(director_.middle());
    return wishes;
}

void Presenter::observe(const Scene& scene, std::span<const Event> events) {
    const std::string viewer = viewer_in(scene);
    tick_ = scene.view.tick;
    recent_.observe(tick_, events);
    conversation_.observe(scene, events, viewer, scene.slot.has_value());
    sounds_.observe(scene, events, viewer, director_.middle());
}

void Presenter::present(const Scene& scene, const HudExtras& extras) {
    const Framing framing = framing_of(viewport_, options_.seat, controls_.device);
    director_.aim(followed(scene), framing, camera_for(scene.view, viewer_in(scene)));
    lay_out(scene, extras);
}

void Presenter::lay_out(const Scene& scene, const HudExtras& extras) {
    const Scene shown = followed(scene);
    const std::string viewer = viewer_in(scene);
    const float scale = display_scale(viewport_, controls_.device);
    const Box safe{viewport_.inset_before, viewport_.size - viewport_.inset_before - viewport_.inset_after};
    // The controls read the last display while this one is made.
    Display next;
    DisplayLayout layout(next, scene.world.level(), measure_, safe.grown(-8 * scale), scale,
                         controls_.highlights());
    add_labels(layout, shown, camera(), viewport_.size, viewer, recent_.events());
    add_hud(layout, {shown, viewer, options_.seat, options_.has_toolbar, viewport_, camera(), controls_,
                     conversation_, recent_.events(), notices_, extras});
    display_ = std::move(next);
}

std::vector<SoundStart> Presenter::take_sounds() {
    std::vector<SoundStart> fresh = sounds_.take(tick_);
    if (controls_.is_muted) fresh.clear();
    return fresh;
}

bool Presenter::is_over_button() const {
    const std::optional<Vec2> mouse = controls_.highlights().mouse;
    return mouse && display_.control_at(*mouse) != nullptr;
}

}  // namespace rubble
