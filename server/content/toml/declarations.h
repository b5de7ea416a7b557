#pragma once

#include <algorithm>

#include "server/content/level/level_draft.h"
#include "server/content/toml/scenario_files.h"

namespace rubble {

/// A picture cut into frames of one size, numbered from 0 in reading order.
struct FrameGrid {
    Sprite first;
    int columns = 1;
    int count = 1;

    Sprite frame(int number) const {
        const Rect cell = first.source;
        return {first.picture, cell.moved({number % columns * cell.width, number / columns * cell.height})};
    }
};

/// What the scenario's files together say under one heading, such as [kinds.flag].
struct Declaration {
    /// In lower case.
    std::string name;
    std::string written_name;
    Attributes keys;
    /// The values of the keys that may be lists.
    std::map<std::string_view, const toml::node*> lists;
    /// The file that gave `image`, `texture` or `file`, to which that is relative.
    std::filesystem::path image_document;

    Sprite read_image(SourceFiles& source, Pictures& pictures, std::string_view key = "image") const;
    /// From `image`, `width` and `height`.
    FrameGrid read_frame_grid(SourceFiles& source, Pictures& pictures) const;
};

template <typename Item>
void put_by_name(std::vector<Item>& items, Item item, std::size_t limit, std::string_view what,
                 const Origin& place) {
    if (const auto known = std::ranges::find(items, item.name, &Item::name); known != items.end()) {
        *known = std::move(item);
    } else {
        require_room(items.size(), limit, what, place);
        items.push_back(std::move(item));
    }
}

/// Those under [SECTION.NAME], or with a `group` under [SECTION.GROUP.NAME], in the order of the files.
std::vector<Declaration> declarations(const ScenarioFiles& files, const std::string& section,
                                      std::string_view group = {},
                                      std::span<const std::string_view> list_keys = {});

/// The keys whose values are lists under any [SECTION.GROUP.NAME], in lower case and once each.
std::vector<std::string> keys_with_lists(const ScenarioFiles& files, const std::string& section,
                                         std::string_view group);

/// Gives the draft [classes], whose values may be its kinds.
void declare_classes(const ScenarioFiles& files, LevelDraft& draft);

/// Adds [materials.*] and [kinds.*] to a level, each in place of any of its name that an extracted level has.
void declare_materials_and_kinds(const ScenarioFiles& files, SourceFiles& source, LevelDraft& draft);

}  // namespace rubble
