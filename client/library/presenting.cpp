#include <cmath>

#include "client/library/handle.h"
#include "client/present/icons.h"
#include "common/core/text.h"
#include "common/world/sounds.h"

namespace rubble {
namespace {

constexpr float largest_viewport_side = 16'384;
constexpr std::size_t max_front_end_buttons = 6;
/// Past this, the widths of texts are forgotten, and asked for again.
constexpr std::size_t max_measured_bytes = 4 << 20;
constexpr std::size_t measured_entry_bytes = 64;

static_assert(RUBBLE_FOCUS_LOST == static_cast<int>(DeviceEvent::Kind::focus_lost));
static_assert(RUBBLE_SHAPE_PICTURE == static_cast<int>(DisplayShape::Kind::picture));

Vec2 checked_place(RubblePoint point) {
    if (!std::isfinite(point.x) || !std::isfinite(point.y)) throw InputError("a point is not finite");
    constexpr float most = 4 * largest_viewport_side;
    return {std::clamp(point.x, -most, most), std::clamp(point.y, -most, most)};
}

Viewport checked_viewport(const RubbleViewport& given) {
    const auto is_within = [](float value, float least, float most) {
        return value >= least && value <= most;
    };
    if (!is_within(given.width, 1, largest_viewport_side) ||
        !is_within(given.height, 1, largest_viewport_side))
        throw InputError("a viewport is from 1 to {} a side", largest_viewport_side);
    if (given.density != 0 && !is_within(given.density, 0.01F, 100))
        throw InputError("a density is from 0.01 to 100");
    for (const float inset : {given.inset_left, given.inset_top, given.inset_right, given.inset_bottom}) {
        if (!is_within(inset, 0, largest_viewport_side))
            throw InputError("an inset is from 0 to {}", largest_viewport_side);
    }
    Viewport viewport{{given.width, given.height},
                      given.density == 0 ? 1 : given.density,
                      {given.inset_left, given.inset_top},
                      {given.inset_right, given.inset_bottom},
                      given.touch != 0,
                      given.text_field != 0,
                      given.muted != 0};
    const std::string buttons = text_or_empty(given.buttons);
    for (std::size_t start = 0; start < buttons.size();) {
        const std::size_t end = std::min(buttons.find('\n', start), buttons.size());
        if (end > start) viewport.buttons.push_back(buttons.substr(start, end - start));
        start = end + 1;
    }
    if (viewport.buttons.size() > max_front_end_buttons)
        throw InputError("a viewport has at most {} buttons", max_front_end_buttons);
    return viewport;
}

void start_presenting(RubbleClient& client) {
    const auto measure = [&client](std::string_view text, float size) {
        return client.shown.widths.of(text) * size;
    };
    if (client.live != nullptr) {
        const Seat seat = client.is_spectator ? Seat::spectator : Seat::player;
        client.presented = std::make_unique<PresentedMatch>(*client.live, PresenterOptions{seat}, measure);
        return;
    }
    client.presented = std::make_unique<PresentedMatch>(*client.replay, PresenterOptions{Seat::viewer},
                                                        measure, [&client] { take_news(client); });
}

PresentedMatch& presented_of(const RubbleClient& client) {
    if (!client.presented) throw InputError("the presenter is off: call rubble_set_viewport() first");
    return *client.presented;
}

const Display& display_of(RubbleClient& client) {
    PresentedMatch& match = presented_of(client);
    if (std::exchange(client.shown.is_stale, false)) match.lay_out();
    return match.presenter().display();
}

RubbleRect c_box(Box box) {
    const Pixel first = rounded(box.corner);
    const Pixel size = rounded(box.far_corner()) - first;
    return {first.x, first.y, size.x, size.y};
}

RubbleShape c_shape(const DisplayShape& shape) {
    const bool is_picture = shape.kind == DisplayShape::Kind::picture;
    const Rect source = shape.sprite.source;
    return {.text = shape.text.c_str(),
            .kind = static_cast<int32_t>(shape.kind),
            .corner = c_point(shape.box.corner),
            .size = c_point(shape.box.size),
            .color = c_color(shape.color),
            .rim = c_color(shape.rim),
            .rim_width = shape.rim_width,
            .radius = shape.radius,
            .text_size = shape.text_size,
            .picture = is_picture ? static_cast<int32_t>(shape.sprite.picture) : -1,
            .source = c_rect(source),
            .smooth = is_picture && (shape.sprite.picture >= first_icon ||
                                     shape.box.size.x < static_cast<float>(source.width))};
}

}  // namespace

float TextWidths::of(std::string_view text) {
    if (text.empty()) return 0;
    const auto known = measured.find(text);
    if (known != measured.end()) return known->second;
    wanted.emplace(text);
    const auto letters = std::ranges::count_if(text, [](char byte) { return (byte & 0xC0) != 0x80; });
    return 0.62F * static_cast<float>(letters);
}

}  // namespace rubble

using namespace rubble;

int32_t rubble_set_viewport(RubbleClient* client, const RubbleViewport* viewport, size_t size) {
    return with_client(client, [&](RubbleClient& self) {
        Viewport checked = checked_viewport(copy_in(viewport, size, "the viewport"));
        if (!self.presented) start_presenting(self);
        self.presented->presenter().set_viewport(std::move(checked));
        return 0;
    });
}

int32_t rubble_put_device_event(RubbleClient* client, const RubbleDeviceEvent* event, size_t size) {
    return with_client(client, [&](RubbleClient& self) {
        const RubbleDeviceEvent given = copy_in(event, size, "the event");
        if (given.kind < 0 || given.kind > RUBBLE_FOCUS_LOST)
            throw InputError("there is no kind of event {}", given.kind);
        if (!std::isfinite(given.amount)) throw InputError("the amount is not finite");
        Presenter& presenter = presented_of(self).presenter();
        const bool is_used =
            presenter.put({static_cast<DeviceEvent::Kind>(given.kind), text_or_empty(given.key),
                           text_or_empty(given.text), given.id, checked_place(given.at), given.amount});
        return (is_used ? RUBBLE_ANSWER_USED : 0) | (presenter.draft() ? RUBBLE_ANSWER_TYPING : 0);
    });
}

int32_t rubble_set_gamepad(RubbleClient* client, const RubbleGamepad* pad, size_t size) {
    return with_client(client, [&](RubbleClient& self) {
        const RubbleGamepad given = copy_in(pad, size, "the gamepad");
        if (given.id < 0 || given.id >= max_gamepads)
            throw InputError("a gamepad's id is from 0 to {}", max_gamepads - 1);
        presented_of(self).presenter().set_gamepad(
            static_cast<std::size_t>(given.id),
            {checked_place(given.left), checked_place(given.right), given.buttons, given.standard != 0});
        return 0;
    });
}

int32_t rubble_notify(RubbleClient* client, const char* text) {
    return with_client(client, [&](RubbleClient& self) {
        presented_of(self).presenter().notify(&required(text, "the text"));
        return 0;
    });
}

int32_t rubble_present(RubbleClient* client, RubblePresentation* out, size_t size) {
    return with_client(client, [&](RubbleClient& self) {
        PresentedMatch& match = presented_of(self);
        const Level& level = match_of(self).world().level();
        Presenter& presenter = match.presenter();
        PresenterOutput& shown = self.shown;
        shown.widths.wanted.clear();
        shown.is_stale = false;
        match.present();
        shown.sounds = presenter.take_sounds();
        shown.title = printable(title_of(level));
        shown.pressed = presenter.take_pressed();
        shown.draft = presenter.draft().value_or("");
        RubblePresentation result{.title = shown.title.c_str(),
                                  .pressed = shown.pressed.c_str(),
                                  .draft = shown.draft.c_str(),
                                  .corner = c_point(presenter.camera().corner),
                                  .zoom = presenter.camera().zoom,
                                  .slot = -1,
                                  .icon = -1,
                                  .typing = presenter.draft().has_value(),
                                  .muted = presenter.is_muted(),
                                  .over_button = presenter.is_over_button()};
        if (const std::optional<Slot> slot = match.scene().slot) result.slot = *slot;
        if (level.presentation.icon) result.icon = static_cast<int32_t>(*level.presentation.icon);
        if (const std::optional<Box> field = chat_field_in(presenter.display()))
            result.chat_box = c_box(*field);
        copy_out(result, out, size);
        return 0;
    });
}

int32_t rubble_get_unmeasured(RubbleClient* client, RubbleUnmeasured* out, size_t capacity, size_t size) {
    return copy_list(
        client, {out, capacity, size},
        [](RubbleClient& self) -> const auto& {
            // Measured texts may wrap elsewhere, which gives other lines to measure.
            display_of(self);
            const auto& wanted = self.shown.widths.wanted;
            self.shown.unmeasured.assign(wanted.begin(), wanted.end());
            return self.shown.unmeasured;
        },
        [](const std::string& text) { return RubbleUnmeasured{text.c_str()}; });
}

int32_t rubble_set_text_width(RubbleClient* client, const char* text, float width) {
    return with_client(client, [&](RubbleClient& self) {
        presented_of(self);
        std::string measured = &required(text, "the text");
        if (std::isnan(width) || width < 0 || width > 1e5F)
            throw InputError("a text's width is from 0 to 100,000");
        TextWidths& widths = self.shown.widths;
        widths.measured_bytes += measured.size() + measured_entry_bytes;
        if (widths.measured_bytes > max_measured_bytes) {
            widths.measured.clear();
            widths.measured_bytes = 0;
        }
        if (widths.wanted.erase(measured) > 0) self.shown.is_stale = true;
        widths.measured[std::move(measured)] = width;
        return 0;
    });
}

int32_t rubble_get_shapes(RubbleClient* client, RubbleShape* out, size_t capacity, size_t size) {
    return copy_list(
        client, {out, capacity, size}, [](RubbleClient& self) { return std::span(display_of(self).shapes); },
        c_shape);
}

int32_t rubble_get_regions(RubbleClient* client, RubbleRegion* out, size_t capacity, size_t size) {
    return copy_list(
        client, {out, capacity, size}, [](RubbleClient& self) { return std::span(display_of(self).regions); },
        [](const DisplayRegion& region) {
            return RubbleRegion{region.name.c_str(), region.text.c_str(), c_box(region.box),
                                !region.command.empty(), region.is_inner};
        });
}

int32_t rubble_get_sounds(RubbleClient* client, RubbleSound* out, size_t capacity, size_t size) {
    return copy_list(
        client, {out, capacity, size}, [](const RubbleClient& self) { return std::span(self.shown.sounds); },
        [](const SoundStart& start) {
            return RubbleSound{static_cast<int32_t>(start.clip), start.gain, start.pan};
        });
}

int32_t rubble_get_sound_clip(RubbleClient* client, int32_t clip, RubbleSoundClip* out, size_t size) {
    return with_client(client, [&](const RubbleClient& self) {
        const Presentation& game = match_of(self).world().level().presentation;
        const SoundClip* found = clip < 0 ? nullptr : sound_numbered(static_cast<std::size_t>(clip), game);
        if (found == nullptr) throw InputError("there is no sound {}", clip);
        copy_out(RubbleSoundClip{found->samples.data(), static_cast<int32_t>(found->samples.size()),
                                 found->sample_rate},
                 out, size);
        return 0;
    });
}

int32_t rubble_get_recent_events(RubbleClient* client, RubbleEvent* out, size_t capacity, size_t size) {
    return copy_list(
        client, {out, capacity, size},
        [](const RubbleClient& self) -> const auto& {
            return presented_of(self).presenter().recent_events();
        },
        c_event);
}
