#pragma once

#include <fmt/format.h>
#include <gmock/gmock.h>

#include "common/core/error.h"
#include "common/core/png.h"
#include "server/content/scenario.h"

namespace rubble {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

inline constexpr Color red{255, 0, 0, 255};

/// Files in memory. It starts with tiles.png and tiles.tsx: two tiles of 8 px, the first whole and the second
/// opaque only in its top left 4 x 2 pixels.
class Folder {
public:
    Folder() {
        Image tiles(16, 8);
        for (int y = 0; y < 8; ++y) {
            for (int x = 0; x < (y < 2 ? 12 : 8); ++x) tiles.at(x, y) = red;
        }
        with("tiles.png", tiles).with_tileset("");
    }

    Folder& with(const std::string& name, std::string_view text) {
        files_[name].assign(text.begin(), text.end());
        return *this;
    }
    Folder& with(const std::string& name, const Image& image) {
        return with(name, text_of(encode_png(image)));
    }

    Folder& with_tileset(std::string_view content, std::string_view attributes = "") {
        return with(
            "tiles.tsx",
            fmt::format(
                R"(<tileset name="t" tilewidth="8" tileheight="8" {}><image source="tiles.png"/>{}</tileset>)",
                attributes, content));
    }

    /// map.tmx: 10 x 10 cells of 8 px that use tiles.tsx. `content` starts on line 2.
    Folder& with_map(std::string_view content, std::string_view attributes = "") {
        return with("map.tmx", fmt::format(R"(<map width="10" height="10" tilewidth="8" tileheight="8" {}>)"
                                           R"(<tileset firstgid="1" source="tiles.tsx"/>)"
                                           "\n{}</map>",
                                           attributes, content));
    }
    Folder& with_objects(std::string_view objects) {
        return with_map(fmt::format(R"(<objectgroup name="things">{}</objectgroup>)", objects));
    }

    Scenario load(const std::string& name = "map.tmx", const LoadOptions& options = {}) const {
        return load_scenario(name, files_, options);
    }
    Level level(const std::string& name = "map.tmx") const { return *load(name).setup.level; }

    /// The message with which the file is refused.
    std::string error(const std::string& name = "map.tmx", const LoadOptions& options = {}) const {
        try {
            load(name, options);
        } catch (const InputError& error) {
            return error.what();
        }
        return "it was accepted";
    }

private:
    MemoryFiles files_;
};

/// A layer that is one row of cells.
inline std::string row_layer(std::string_view attributes, std::string_view cells,
                             std::string_view content = "") {
    return fmt::format(R"(<layer {} width="{}" height="1">{}<data encoding="csv">{}</data></layer>)",
                       attributes, std::ranges::count(cells, ',') + 1, content, cells);
}

inline const std::string a_spawn = R"(<objectgroup name="starts"><object class="spawn"/></objectgroup>)";

inline std::string properties(std::initializer_list<std::pair<std::string_view, std::string_view>> values) {
    std::string text = "<properties>";
    for (const auto& [name, value] : values)
        text += fmt::format(R"(<property name="{}" value="{}"/>)", name, value);
    return text + "</properties>";
}

/// s.toml: an empty world of 320 x 200 with a floor and a spawn. `content` starts on line 3.
inline Folder scenario_with(std::string_view content) {
    return Folder().with("s.toml",
                         fmt::format("world = {{width = 320, height = 200}}\n\n{}\n"
                                     "[[object]]\nclass = 'solid'\ny = 190\nwidth = 320\nheight = 10\n"
                                     "[[object]]\nclass = 'spawn'\n",
                                     content));
}

}  // namespace rubble
