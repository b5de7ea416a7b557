#pragma once

#include <gmock/gmock.h>

#include "tests/support/virtual_match.h"

namespace rubble {

inline constexpr std::string_view terrible_link = "rtt=200,jitter=50,loss=20,duplicate=5,mtu=1280";
inline constexpr std::string_view distant_link = "rtt=150,jitter=10,loss=5";

inline RoomOptions recording_to(const std::string& path) {
    return {{[path] {
        return RecordingTarget{[path] { return OutputFile(path, OutputFile::Opening::create); },
                               {.wait_for_disk = true}};
    }}};
}

inline RoomOptions resuming_from(const std::string& path, RoomOptions options = {}) {
    options.resuming.recordings = {path};
    return options;
}

/// 1,024 px wide, with deep terrain from y = 200, a floor under that, and a roof of tiles.
inline TestLevel quarry_level() {
    TestLevel level(1024, 640);
    level.terrain({0, 200, 1024, 420}).solid({0, 620, 1024, 20}).tiles({2, 2, 28, 1});
    level.level.spawns = {{{300, 190}}, {{500, 190}}, {{700, 190}}};
    return level;
}

inline Pixel place_of(const View& view, std::string_view name) {
    const CharacterView* character = character_named(view, name);
    if (character == nullptr) throw std::runtime_error("the view has no such character");
    return character->state.centre;
}

inline std::vector<Event> events_of_type(std::vector<Event> events, EventType type) {
    std::erase_if(events, [&](const Event& event) { return event.type != type; });
    return events;
}

inline std::vector<std::string> names_in(const View& view) {
    std::vector<std::string> names;
    names.reserve(view.characters.size());
    for (const CharacterView& character : view.characters) names.push_back(character.name);
    return names;
}

/// Runs a test once for each seed of the network.
class OverSeeds : public testing::TestWithParam<int> {};

}  // namespace rubble
