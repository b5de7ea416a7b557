#pragma once

#include <map>

#include "server/content/level/level_draft.h"
#include "server/content/tiled/element.h"

namespace rubble {

/// Takes the id, the place and the shape of an `object` element where it gives them.
void read_object_shape(const Element& element, MapObject& object);

/// The root of the template at `path`, which `instance` names. It has a child `object`.
Element read_template(const std::filesystem::path& path, const Attributes& instance, SourceFiles& files);

/// Reads what was drawn in the collision editor for the tiles of one tileset.
class CollisionReader {
public:
    /// `document` is the file that holds the tileset.
    CollisionReader(std::filesystem::path document, SourceFiles& files, LevelDraft& draft)
        : document_(std::move(document)), files_(files), draft_(draft) {}

    void read(const Element& described, SourceTile& tile);

private:
    struct Shape {
        MapObject object;
        /// A tile object stands on its place, where other shapes hang from it.
        bool stands = false;
    };
    Shape shape_of(const Element& element);

    std::filesystem::path document_;
    SourceFiles& files_;
    LevelDraft& draft_;
    std::map<std::string, Shape> templates_;
};

}  // namespace rubble
