#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "common/world/level_art.h"

// What a scenario says of how its game looks, sounds and is controlled. It is part of the level, and the
// simulation reads only the names in it. All text is printable, but for the line ends in `help`.
namespace rubble {

/// Of a control, a sound, an effect or a picture.
inline constexpr std::size_t max_asset_name_bytes = 128;
inline constexpr std::size_t max_help_bytes = 2'000;
inline constexpr std::size_t max_custom_controls = 12;
/// Of sounds, of effects and of pictures, each.
inline constexpr std::size_t max_named_assets = 256;
inline constexpr std::size_t max_asset_frames = 1'024;
inline constexpr int max_icon_side_px = 512;
inline constexpr int min_sample_rate = 4'000;
inline constexpr int max_sample_rate = 192'000;
inline constexpr int max_sound_seconds = 30;
/// Of all a level's sounds together: three minutes at 44,100 a second.
inline constexpr std::size_t max_sound_samples = 8'000'000;

/// Which parts of the stock display are shown.
struct HudParts {
    /// Over characters. A label is shown regardless.
    bool names = true;
    /// One's own, and the bars over characters.
    bool health = true;
    bool weapons = true;
    /// The teams' scores, and the scoreboard.
    bool scores = true;
    /// Who joined, left and died. Chat, and the rules' messages and errors, are shown regardless.
    bool feed = true;
    bool clock = true;
    bool wind = true;
    /// What the rules have published.
    bool values = true;
    /// The winner's name and the scoreboard that come up when a round ends.
    bool banner = true;

    bool operator==(const HudParts&) const = default;
};

/// Their keys in a scenario. Files number the rows: add to the end only.
inline constexpr auto hud_parts = std::to_array<std::pair<std::string_view, bool HudParts::*>>({
    {"names", &HudParts::names},
    {"health", &HudParts::health},
    {"weapons", &HudParts::weapons},
    {"scores", &HudParts::scores},
    {"feed", &HudParts::feed},
    {"clock", &HudParts::clock},
    {"wind", &HudParts::wind},
    {"values", &HudParts::values},
    {"banner", &HudParts::banner},
});

/// A key, a touch button and a line of help. It sends the command `name` with {"down":true} when it is
/// pressed, and with {"down":false} when it is let go. Its key then does nothing else.
struct CustomControl {
    std::string name;
    /// As key_code() gives it, or empty for a touch button alone.
    std::string key;
    std::string label;
    /// Whether a touch screen has a button for it.
    bool has_button = true;

    bool operator==(const CustomControl&) const = default;
};

/// A key's place on a US keyboard as browsers name it: "KeyF" for "F" or "f", "Digit1" for "1", "Space",
/// "ShiftLeft" for "Shift", "ArrowUp" for "Up". It takes those names too. Throws InputError.
std::string key_code(std::string_view name);

/// One channel of plain samples. The server decodes a sound's file as it loads the scenario, so that no
/// client needs a decoder, and all play the same.
struct SoundClip {
    std::string name;
    int sample_rate = 0;
    /// There is at least one. The scenario's `volume` is in them already.
    std::vector<std::int16_t> samples;

    bool operator==(const SoundClip&) const = default;
};

/// Frames that play once, centred on the effect's place. There is at least one.
struct EffectSheet {
    std::string name;
    std::vector<AnimationFrame> frames;
    /// The level's pixels to one of the picture's.
    float scale = 1;

    bool operator==(const EffectSheet&) const = default;
};

/// A picture that panels may show. It has at least one frame.
struct PanelPicture {
    std::string name;
    std::vector<Sprite> frames;

    bool operator==(const PanelPicture&) const = default;
};

struct Presentation {
    /// Each may be empty.
    std::string title;
    std::string help;
    /// A place in the level's pictures.
    std::optional<std::uint32_t> icon;
    /// From team 1. Either may have fewer than there are teams.
    std::vector<std::string> team_names;
    std::vector<Color> team_colors;
    HudParts hud;
    /// In the scenario's order.
    std::vector<CustomControl> controls;
    std::vector<SoundClip> sounds;
    std::vector<EffectSheet> effects;
    std::vector<PanelPicture> pictures;

    bool operator==(const Presentation&) const = default;

    /// For a team from 1: the scenario's name, or else "team 2".
    std::string team_name(int team) const;
    /// Null if there is none of that name.
    const EffectSheet* effect(std::string_view name) const;
    const PanelPicture* picture(std::string_view name) const;
};

}  // namespace rubble
