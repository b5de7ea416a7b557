#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include <nlohmann/json_fwd.hpp>

#include "common/world/cue_table.h"
#include "common/world/event.h"
#include "common/world/view.h"
#include "common/world/world.h"

// What the rules show: the camera, labels and panels. Each travels, and is stored, as the JSON of the table
// that the rules gave. One reader turns that into the structs below, for the server and for clients alike,
// so whatever has been read is within its limits, and its text is printable.
namespace rubble {

/// For everyone, and again for each player.
inline constexpr std::size_t max_panels_each = 32;
inline constexpr std::size_t max_panel_widgets = 512;
/// The root counts as one.
inline constexpr int max_panel_depth = 8;
inline constexpr std::size_t max_widget_text_bytes = 1'000;
inline constexpr Tick camera_shake_ticks = 30;

struct CameraCue {
    /// A player's character, or any character, prop, piece, seesaw or projectile. See camera_centre().
    std::optional<Target> follow;
    std::optional<Vec2> at;
    /// A factor on the client's usual zoom, from 0.1 to 10.
    float zoom = 1;
    /// How far it shakes at `shaken_at`. That dies away over camera_shake_ticks.
    float shake_px = 0;
    Tick shaken_at = 0;
};

/// A line of text over something that place_of() can find. A character's takes the place of its name.
struct LabelCue {
    Target target;
    std::string text;
    std::optional<Color> color;
};

enum class WidgetType : std::uint8_t { text, bar, image, button, row, column, grid };
enum class WidgetAlign : std::uint8_t { start, centre, end };

/// One node of a panel. Lengths are in the display's units, which are CSS pixels on a page. What is unset is
/// the presenter's to choose.
struct Widget {
    WidgetType type = WidgetType::text;

    /// Of a text or a button, or written over a bar or in an image's corner. It may have line ends, and
    /// wraps.
    std::string text;
    /// The height of its letters. Its children inherit it.
    std::optional<float> text_size;
    /// A text's or a button's letters, a bar's filled part, or an image's tint. The letters of a row's, a
    /// column's or a grid's children inherit it.
    std::optional<Color> color;
    /// Behind it, padding included; a bar's empty part. Unset, a panel's root and a button get the stock
    /// ones.
    std::optional<Color> background;
    std::optional<Color> border;

    /// Padding included. An image keeps its shape within them.
    std::optional<float> width;
    std::optional<float> height;
    std::optional<float> padding;
    /// Between its children.
    std::optional<float> gap;
    /// Where its text lies across it; or its children, across a column, down a row, or in a grid's cells.
    std::optional<WidgetAlign> align;
    /// It takes a share of the room that its row or column has to spare.
    bool grows = false;

    /// How full a bar is, from 0 to 1.
    float fill = 0;
    /// Of an image, or before a button's text. See sprite_of().
    std::string image;
    int frame = 0;

    /// What a button sends. The arguments are a canonical JSON object.
    std::string command;
    std::string args = "{}";
    /// A key that presses the button, as key_code() gives it, or empty.
    std::string key;
    /// It is dimmed, and as a button sends nothing.
    bool is_disabled = false;
    /// It is highlighted, as the chosen slot of an inventory is.
    bool is_selected = false;

    /// A grid's cells are all of one size, and fill its rows in turn.
    int columns = 1;
    /// Of a row, a column or a grid. A button's lie in a column below its image and text.
    std::vector<Widget> children;
};

/// In reading order.
enum class PanelAnchor : std::uint8_t {
    top_left,
    top,
    top_right,
    left,
    centre,
    right,
    bottom_left,
    bottom,
    bottom_right,
};

struct PanelCue {
    std::string name;
    PanelAnchor anchor = PanelAnchor::top;
    /// Panels at one anchor are stacked downwards by this, and then by name.
    int order = 0;
    Widget root;
};

struct Cue {
    CueKey key;
    /// With no spaces, and keys in order.
    std::string json;
    /// Of the key and the JSON.
    std::uint64_t hash = 0;
    std::variant<CameraCue, LabelCue, PanelCue> content;
};

/// Both throw an InputError that says what is wrong, and where in a panel.
SharedCue make_cue(CueKey key, const nlohmann::json& spec);
SharedCue parse_cue(CueKey key, std::string_view json);

/// What a player is shown, or a spectator for the empty name: everyone's cues and their own, which replace
/// everyone's for the same thing. A recording's view holds every player's, so always ask through these.
/// The pointers last as long as any copy of the view's table, and stay the same while their cue does.
std::vector<const Cue*> cues_for(const CueTable& cues, std::string_view viewer, CueKind kind);
/// Null for the usual camera.
const CameraCue* camera_for(const View& view, std::string_view viewer);
std::vector<const LabelCue*> labels_for(const View& view, std::string_view viewer);
/// By `order`, and then by name.
std::vector<const PanelCue*> panels_for(const View& view, std::string_view viewer);

struct TargetPlace {
    Vec2 centre;
    /// From there up to its top, roughly; 0 for a character, whose size the settings give.
    float radius_px = 0;
    /// Null unless it is one.
    const CharacterView* character = nullptr;
};

/// None if it has gone or is out of sight. A dead character still has its place.
std::optional<TargetPlace> place_of(const Target& target, const View& view, const World& world);

/// What it follows, or while that is not there its `at`. With neither, the camera is where it usually is.
std::optional<Vec2> camera_centre(const CameraCue& camera, const View& view, const World& world);

/// The picture that a widget shows: one of the scenario's, or else a kind's, a weapon's or a character's.
std::optional<Sprite> sprite_of(const Widget& widget, const Level& level);

/// The built-in effect, whose event's text rises from its place and fades.
inline constexpr std::string_view text_effect_name = "text";

/// Of an `effect` event: the colour of its text, or the tint of its frames.
std::optional<Color> color_of_effect(const Event& event);
int amount_of_color(Color color);

}  // namespace rubble
