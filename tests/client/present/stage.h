#pragma once

#include <algorithm>
#include <stdexcept>
#include <string>
#include <vector>

#include <gmock/gmock.h>

#include "client/present/presenter.h"
#include "tests/support/scenes.h"

namespace rubble {

inline void PrintTo(const TypedCommand& command, std::ostream* out) {
    *out << command.name << ' ' << command.args;
}

inline void PrintTo(const HelpRow& row, std::ostream* out) {
    *out << row.action << ": " << row.keys;
}

inline constexpr std::array<Vec2, 4> phone_sizes{{{360, 640}, {390, 720}, {667, 320}, {844, 340}}};

inline TestLevel stage_level() {
    TestLevel level(1280, 720);
    level.solid({0, 700, 1280, 20});
    return level;
}

/// A presenter in front of a view that the test writes, with ann playing.
struct Stage {
    using Kind = DeviceEvent::Kind;

    explicit Stage(Viewport viewport = {}, const TestLevel& level = stage_level(),
                   PresenterOptions options = {})
        : setup(level.setup()),
          world(setup.level, 0),
          seat(options.seat),
          presenter(std::move(options), [this](std::string_view text, float size) {
              ++measures;
              return 0.65F * size * static_cast<float>(std::ranges::count_if(text, [](char byte) {
                         return (byte & 0xC0) != 0x80;
                     }));
          }) {
        view.tick = 1000;
        join("ann").state.centre = {640, 400};
        presenter.set_viewport(std::move(viewport));
        presenter.begin_level(*setup.level);
        frame();
    }

    CharacterView& join(std::string name, int team = 0) {
        CharacterView& row = view.characters.emplace_back();
        row.slot = static_cast<Slot>(view.characters.size() - 1);
        row.id = 100 + row.slot;
        row.name = std::move(name);
        row.team = static_cast<std::uint8_t>(team);
        row.health = 100;
        row.state.centre = {600, 400};
        return row;
    }
    CharacterView& ann() { return view.characters[0]; }
    Scene scene() const {
        return {setup.settings, world, view, static_cast<double>(view.tick),
                seat == Seat::player ? std::optional(Slot{0}) : std::nullopt};
    }

    /// One tick, in which these events happen.
    Input frame(std::vector<Event> events = {}) {
        const Wishes wishes = presenter.control(scene(), Instant(duration_of(view.tick)));
        sent.insert(sent.end(), wishes.deeds.commands.begin(), wishes.deeds.commands.end());
        playback.insert(playback.end(), wishes.deeds.playback.begin(), wishes.deeds.playback.end());
        ++view.tick;
        for (Event& event : events) event.tick = view.tick;
        presenter.observe(scene(), events);
        presenter.present(scene(), extras);
        return wishes.input.value_or(Input{});
    }
    /// Lets the camera come to rest, too.
    void wait(double seconds) {
        view.tick += ticks_in(seconds);
        frame();
    }
    void cue(std::string viewer, CueKind kind, Target subject, std::string_view json) {
        view.cues.put(parse_cue({std::move(viewer), kind, std::move(subject)}, json));
    }
    void offer(std::vector<std::string> choices, std::string to = "ann") {
        std::string list;
        for (std::string& choice : choices) list += (list.empty() ? "\"" : ",\"") + std::move(choice) + '"';
        frame({{.type = EventType::menu,
                .player = std::move(to),
                .by = "buy",
                .text = R"({"title":"Shop","choices":[)" + list + "]}"}});
    }

    bool down(std::string key) { return presenter.put({Kind::key_down, std::move(key)}); }
    Input press(const std::string& key) {
        down(key);
        presenter.put({Kind::key_up, key});
        return frame();
    }
    void pointer(Kind kind, Vec2 at, int id = 0) { presenter.put({.kind = kind, .id = id, .at = at}); }
    Input tap(Vec2 at) {
        pointer(Kind::touch_down, at, 9);
        pointer(Kind::touch_up, at, 9);
        return frame();
    }
    Input click(Vec2 at) {
        pointer(Kind::mouse_down, at);
        pointer(Kind::mouse_up, at);
        return frame();
    }

    bool shows(std::string_view name) const { return presenter.display().region(name) != nullptr; }
    const DisplayRegion& region(const std::string& name) const {
        if (!shows(name)) throw std::runtime_error(name + " is not shown");
        return *presenter.display().region(name);
    }
    Vec2 middle_of(const std::string& name) const { return region(name).box.centre(); }
    /// Null if no line of text is just that.
    const DisplayShape* text(std::string_view line) const {
        const auto found = std::ranges::find(presenter.display().shapes, line, &DisplayShape::text);
        return found == presenter.display().shapes.end() ? nullptr : &*found;
    }

    MatchSetup setup;
    World world;
    View view;
    Seat seat;
    int measures = 0;
    Presenter presenter;
    HudExtras extras;
    std::vector<TypedCommand> sent;
    std::vector<PlaybackDeed> playback;
};

}  // namespace rubble
