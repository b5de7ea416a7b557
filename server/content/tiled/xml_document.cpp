#include <algorithm>
#include <cstring>

#include <pugixml.hpp>

#include "common/core/text.h"
#include "server/content/tiled/element.h"

namespace rubble {
namespace {

class XmlConverter {
public:
    XmlConverter(std::string_view text, Origin origin) : lines_(text), origin_(std::move(origin)) {}

    Element convert(pugi::xml_node node, int depth) {
        const Origin origin = origin_of(node);
        budget_.add_element(depth, origin);
        Element element{.tag = lower_case(node.name()), .text = node.text().get()};
        element.attributes.origin = origin;
        element.properties.origin = origin;
        for (const pugi::xml_attribute attribute : node.attributes()) {
            budget_.add_attribute(origin);
            element.attributes.add(attribute.name(), attribute.value(), origin.line);
        }
        element.describe();
        for (const pugi::xml_node child : node.children()) {
            if (child.type() == pugi::node_element) add_child(element, child, depth + 1);
        }
        return element;
    }

private:
    Origin origin_of(pugi::xml_node node) { return origin_.at_line(lines_.line_at(node.offset_debug())); }

    static pugi::xml_attribute attribute_of(pugi::xml_node node, std::string_view name) {
        return node.find_attribute(
            [&](pugi::xml_attribute other) { return lower_case(other.name()) == name; });
    }

    void add_child(Element& parent, pugi::xml_node child, int depth) {
        const std::string tag = lower_case(child.name());
        if (tag == "properties") {
            add_properties(parent, child, std::nullopt, "", depth);
        } else if (tag == "tile" && (parent.tag == "data" || parent.tag == "chunk")) {
            // The oldest layer format has an element a cell. As CSV it takes a fiftieth of the memory.
            parent.text.append(attribute_of(child, "gid").as_string("0")).append(",");
        } else if (tag != "wangsets") {
            parent.children.push_back(convert(child, depth));
        }
    }

    static PropertyValue value_of(pugi::xml_node property, const std::string& type) {
        const std::string text = attribute_of(property, "value").as_string(property.text().get());
        if (type == "bool" && (text == "true" || text == "false")) return text == "true";
        const std::optional<double> number = parse_number(text);
        if (number && (type == "int" || type == "float" || type == "object")) return *number;
        return text;
    }

    /// `list` holds a `property` for each name, or is a property that holds an `item` for each place.
    /// Within a list or a class, `outer` is the custom property that it is part of, and `path` the way from
    /// there.
    void add_properties(Element& owner, pugi::xml_node list, const std::optional<std::string>& outer,
                        const std::string& path, int depth) {
        budget_.add_element(depth, origin_of(list));
        int items = 0;
        for (const pugi::xml_node property : list.children()) {
            if (property.type() != pugi::node_element) continue;
            const Origin origin = origin_of(property);
            budget_.add_attribute(origin);
            const std::string key =
                is_item(property) ? std::to_string(++items) : attribute_of(property, "name").value();
            const std::string name = outer.value_or(key.substr(0, max_keys));
            const std::string inner = outer ? path.substr(0, max_keys) + "." + key : "";
            if (!outer) owner.open_property(name);
            const std::string type = lower_case(attribute_of(property, "type").value());
            if (const pugi::xml_node members = property.first_child(); members.type() == pugi::node_element) {
                add_properties(owner, is_item(members) ? property : members, name, inner, depth + 1);
            } else if (type != "class" && type != "list") {
                owner.add_property(name, inner, value_of(property, type), origin.line);
            }
        }
    }

    static bool is_item(pugi::xml_node node) { return lower_case(node.name()) == "item"; }

    LineCounter lines_;
    Origin origin_;
    DocumentBudget budget_;
};

}  // namespace

Element parse_tiled_xml(ByteView bytes, const Origin& origin) {
    // The parser has no limits of its own, and takes tens of bytes for each tag and attribute.
    if (static_cast<std::size_t>(std::ranges::count(bytes, '<')) > max_xml_tags ||
        static_cast<std::size_t>(std::ranges::count(bytes, '=')) > max_xml_tags + max_document_attributes) {
        origin.fail(
            "the file has more than {} tags or attributes; choose CSV or Base64 as the tile layer format",
            max_xml_tags);
    }
    pugi::xml_document document;
    const pugi::xml_parse_result result = document.load_buffer(bytes.data(), bytes.size());
    if (!result) {
        origin.at_line(LineCounter(text_of(bytes)).line_at(result.offset))
            .fail("the XML is damaged or cut short ({}); save the file again from Tiled",
                  result.description());
    }
    return XmlConverter(text_of(bytes), origin).convert(document.document_element(), 0);
}

}  // namespace rubble
