#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "common/world/level_objects.h"
#include "server/content/level/map_object.h"
#include "server/content/source/source_files.h"

namespace rubble {

/// A part of a Tiled document, as TMX has it. JSON is brought into the same shape, so one reader serves both.
struct Element {
    std::string tag;
    Attributes attributes;
    /// Those of its custom properties that Rubble reads. The member `b` of a class property `a` has the key
    /// "a.b".
    Attributes properties;
    /// All of them, if it is an object or a tile.
    WrittenProperties all_properties;
    std::string text;
    std::vector<Element> children;

    const Element* child(std::string_view child_tag) const;
    /// `class`, or the `type` of Tiled before 1.9 and of objects and tiles since 1.10, in lower case.
    std::string class_name() const;
    /// Says in later messages what this is, such as `layer "Ground"`.
    void describe();
    /// Begins a custom property, which has no value at all if it is an empty list or class.
    void open_property(const std::string& name);
    /// `path` is "" for a plain value, or such as ".a.b" for a member and ".1" for an item.
    void add_property(const std::string& name, const std::string& path, PropertyValue value, int line);
};

/// Reads XML or JSON, whichever the file holds. Its root must be `root_tag`: map, tileset or template.
Element read_tiled_document(ByteView bytes, const std::filesystem::path& path, std::string_view root_tag);

Element parse_tiled_xml(ByteView bytes, const Origin& origin);
/// `root_tag` is for a document that does not state its type.
Element parse_tiled_json(std::string_view text, const Origin& origin, std::string_view root_tag);

/// Counts what a document holds, and refuses one that is past the limits.
class DocumentBudget {
public:
    void add_element(int depth, const Origin& origin);
    void add_attribute(const Origin& origin);

private:
    std::size_t elements_ = 0;
    std::size_t attributes_ = 0;
};

/// Gives the lines of places in a text that are asked for in rising order.
class LineCounter {
public:
    explicit LineCounter(std::string_view text) : text_(text) {}
    int line_at(std::ptrdiff_t offset);

private:
    std::string_view text_;
    std::ptrdiff_t counted_ = 0;
    int line_ = 1;
};

}  // namespace rubble
