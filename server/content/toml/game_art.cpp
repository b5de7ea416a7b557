#include <algorithm>

#include "server/content/toml/declarations.h"
#include "server/content/toml/scenario_parts.h"

namespace rubble {
namespace {

/// In the orders of SheetUse and ClipUse.
constexpr std::array<std::string_view, 4> sheet_groups{"characters", "weapons", "shots", "kinds"};
constexpr std::array<std::string_view, 6> clip_names{"idle", "walk", "jump", "fall", "climb", "fire"};

std::vector<int> frame_numbers(const Declaration& declared, std::string_view clip, const FrameGrid& grid) {
    if (!declared.lists.contains(clip)) return clip == "idle" ? std::vector{0} : std::vector<int>{};
    const Origin place = declared.keys.origin_of(clip);
    std::vector<int> numbers;
    const auto add = [&](const toml::node& item) {
        const std::optional<int> number = item.is_number() ? item.value<int>() : std::nullopt;
        if (!number || *number < 0 || *number >= grid.count)
            place.fail("{} must list frames of the picture, which are numbered from 0 to {}", clip,
                       grid.count - 1);
        numbers.push_back(*number);
    };
    const toml::node& value = *declared.lists.at(clip);
    if (const toml::array* items = value.as_array()) {
        for (const toml::node& item : *items) add(item);
    } else {
        add(value);
    }
    if (numbers.empty()) place.fail("{} needs at least one frame", clip);
    return numbers;
}

/// `clips` begins with "idle". A kind's others go by their names, and any other sheet's are `clip_names`.
SpriteSheet read_sprite_sheet(SheetUse use, std::span<const std::string_view> clips,
                              const Declaration& declared, SourceFiles& source, Pictures& pictures) {
    const Attributes& keys = declared.keys;
    std::vector<std::string_view> allowed{"image",    "width", "height", "origin_x",
                                          "origin_y", "scale", "fps",    "idle"};
    if (use == SheetUse::kind) allowed.insert(allowed.end(), clips.begin() + 1, clips.end());
    if (use == SheetUse::character || use == SheetUse::weapon) allowed.emplace_back("fire");
    if (use == SheetUse::character) allowed.insert(allowed.end(), {"walk", "jump", "fall", "climb"});
    keys.allow_only(allowed);
    const FrameGrid grid = declared.read_frame_grid(source, pictures);
    const Rect cell = grid.first.source;
    SpriteSheet sheet{
        use,
        declared.name,
        {keys.coordinate("origin_x", cell.width / 2.0), keys.coordinate("origin_y", cell.height / 2.0)},
        keys.real("scale", sprite_scale_range, 1)};
    const int duration_ms = round_to_int(1'000 / keys.number("fps", 0.01, 240, 10));
    for (std::size_t index = 0; index < clips.size(); ++index) {
        Clip clip = use == SheetUse::kind ? Clip{.name = std::string(clips[index])}
                                          : Clip{static_cast<ClipUse>(index)};
        for (const int number : frame_numbers(declared, clips[index], grid))
            clip.frames.push_back({grid.frame(number), duration_ms});
        if (!clip.frames.empty()) sheet.clips.push_back(std::move(clip));
    }
    if (sheet.clips.size() > max_sheet_clips)
        keys.origin.fail("a sheet has at most {} animations", max_sheet_clips);
    return sheet;
}

void add_sheets_of_kinds(const ScenarioFiles& files, SourceFiles& source, LevelDraft& draft) {
    const std::vector<std::string> animations = keys_with_lists(files, "sprites", "kinds");
    std::vector<std::string_view> clips{"idle"};
    std::ranges::remove_copy(animations, std::back_inserter(clips), "idle");
    std::vector<EntityKind>& kinds = draft.level.kinds;
    for (const Declaration& declared : declarations(files, "sprites", "kinds", clips)) {
        const auto kind = std::ranges::find(kinds, declared.name, &EntityKind::name);
        if (kind == kinds.end())
            declared.keys.origin.fail("there is no [kinds.{}]", printable(declared.name));
        kind->sheet = read_sprite_sheet(SheetUse::kind, clips, declared, source, draft.pictures);
    }
}

void add_sprite_sheets(const ScenarioFiles& files, const Settings& settings, SourceFiles& source,
                       LevelDraft& draft) {
    for (const auto& file : files.all()) {
        for (const auto& [key, node] : file->members("sprites")) {
            if (std::ranges::find(sheet_groups, lower_case(trimmed(key))) != sheet_groups.end()) continue;
            origin_of(*node, file->values.origin)
                .fail(
                    "a sheet goes under [sprites.characters.NAME], [sprites.weapons.NAME], "
                    "[sprites.shots.NAME] or [sprites.kinds.NAME], not {}{}",
                    in_quotes(key), suggestion(key, sheet_groups));
        }
    }
    std::vector<SpriteSheet>& sheets = draft.level.sprite_sheets;
    for (const SheetUse use : {SheetUse::character, SheetUse::weapon, SheetUse::shot}) {
        const std::string_view group = sheet_groups[static_cast<std::size_t>(use)];
        for (const Declaration& declared : declarations(files, "sprites", group, clip_names)) {
            const Origin& place = declared.keys.origin;
            if (use != SheetUse::character)
                place.blame([&] { weapon_named(settings.weapons, declared.name); });
            std::erase_if(
                sheets, [&](const SpriteSheet& old) { return old.use == use && old.name == declared.name; });
            require_room(sheets.size(), max_sprite_sheets, "sprite sheets", place);
            sheets.push_back(read_sprite_sheet(use, clip_names, declared, source, draft.pictures));
        }
    }
}

void add_display_items(const ScenarioFile& file, std::vector<DisplayItem>& display) {
    for (const auto& [key, node] : file.members("display")) {
        const Origin place = origin_of(*node, file.values.origin, "[display]");
        if (!node->is_string()) place.fail("give each attribute a label in quotes, as in ammo = \"Ammo\"");
        DisplayItem item{std::string(key), node->as_string()->get()};
        if (key.empty() || std::max(key.size(), item.label.size()) > max_label_bytes)
            place.fail("an attribute's key needs 1 to {0} bytes, and its label at most {0}", max_label_bytes);
        if (const auto known = std::ranges::find(display, key, &DisplayItem::attribute);
            known != display.end()) {
            *known = std::move(item);
        } else {
            require_room(display.size(), max_display_items, "attributes on the display", place);
            display.push_back(std::move(item));
        }
    }
}

}  // namespace

void add_game_art(const ScenarioFiles& files, const Settings& settings, SourceFiles& source,
                  LevelDraft& draft) {
    add_sprite_sheets(files, settings, source, draft);
    add_sheets_of_kinds(files, source, draft);
    for (const auto& file : files.all()) add_display_items(*file, draft.level.display);
}

}  // namespace rubble
