#include <algorithm>
#include <sstream>

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "common/core/text.h"
#include "server/content/tiled/element.h"

namespace rubble {
namespace {

/// The TMX tag of the objects in a JSON array.
std::string tag_of_items(const std::string& key) {
    constexpr std::pair<std::string_view, std::string_view> tags[] = {
        {"layers", "layer"}, {"tilesets", "tileset"},    {"tiles", "tile"},     {"objects", "object"},
        {"chunks", "chunk"}, {"properties", "property"}, {"animation", "frame"}};
    for (const auto& [array, tag] : tags) {
        if (key == array) return std::string(tag);
    }
    return key;
}

Element& add_json_child(Element& parent, std::string tag) {
    Element& child = parent.children.emplace_back(Element{.tag = std::move(tag)});
    child.attributes.origin = parent.attributes.origin;
    return child;
}

void add_json_members(Element& owner, const std::string& prefix, const Element& members) {
    for (const auto& entry : members.attributes.entries()) {
        owner.add_property(prefix + entry.key, entry.value, entry.line);
    }
    for (const Element& nested : members.children) {
        add_json_members(owner, prefix.substr(0, max_keys) + nested.tag + ".", nested);
    }
}

void add_json_property(Element& owner, const Element& property) {
    const std::string name(property.attributes.text("name", ""));
    if (const Element* members = property.child("value"))
        return add_json_members(owner, name + ".", *members);
    owner.add_property(name, property.attributes.text("value", ""), property.attributes.origin.line);
}

/// Gives a finished JSON object the tag and the children that TMX would have.
void reshape_as_tmx(Element& element) {
    const Attributes& attributes = element.attributes;
    if (element.tag == "layer") {
        constexpr std::array<std::string_view, 4> types{"tilelayer", "objectgroup", "imagelayer", "group"};
        if (const std::size_t type = attributes.choice("type", types); type != 0) element.tag = types[type];
    }
    element.describe();
    if (element.tag == "layer") {
        std::vector<Element> chunks = std::exchange(element.children, {});
        Element& data = add_json_child(element, "data");
        for (const std::string_view key : {"encoding", "compression"}) {
            data.attributes.add(key, std::string(attributes.text(key, "")), attributes.origin_of(key).line);
        }
        data.text = std::move(element.text);
        data.children = std::move(chunks);
    }
    if (element.tag == "object") {
        for (const char* shape : {"ellipse", "point", "capsule"}) {
            if (attributes.flag(shape, false)) add_json_child(element, shape);
        }
    }
    if (!attributes.text("image", "").empty()) {
        Attributes& image = add_json_child(element, "image").attributes;
        image.add("source", std::string(attributes.text("image")), attributes.origin_of("image").line);
        image.add("trans", std::string(attributes.text("transparentcolor", "")), attributes.origin.line);
    }
}

/// Builds elements as the parser goes, so that limits apply at once and a layer's cells stay compact.
class JsonConverter final : public nlohmann::json_sax<nlohmann::json> {
public:
    JsonConverter(std::string_view text, Origin origin, std::string_view root_tag)
        : stream_(std::string(text)), lines_(text), origin_(std::move(origin)), key_(root_tag) {}

    Element convert() {
        nlohmann::json::sax_parse(stream_, this);
        return std::move(root_);
    }

    bool null() override { return true; }
    bool boolean(bool value) override { return add_value(value ? "true" : "false"); }
    bool number_integer(number_integer_t value) override { return add_value(std::to_string(value)); }
    bool number_unsigned(number_unsigned_t value) override { return add_value(std::to_string(value)); }
    bool number_float(number_float_t value, const string_t&) override {
        return add_value(fmt::to_string(value));
    }
    bool string(string_t& value) override { return add_value(std::move(value)); }
    bool binary(binary_t&) override { return true; }

    bool key(string_t& name) override {
        key_ = lower_case(std::string_view(name).substr(0, max_keys));
        return true;
    }

    bool start_object(std::size_t) override {
        const Origin origin = here();
        budget_.add_element(static_cast<int>(open_.size()), origin);
        const bool is_item = !open_.empty() && !open_.back().arrays.empty();
        Open next{{.tag = is_item ? tag_of_items(open_.back().arrays.back()) : key_}};
        next.element.attributes.origin = origin;
        next.element.properties.origin = origin;
        open_.push_back(std::move(next));
        return true;
    }

    bool end_object() override {
        Element element = std::move(open_.back().element);
        open_.pop_back();
        // Within a property, keys are the user's own and mean nothing to Tiled.
        if (std::ranges::none_of(open_, [](const Open& open) { return open.element.tag == "property"; })) {
            reshape_as_tmx(element);
        }
        if (open_.empty()) {
            root_ = std::move(element);
        } else {
            adopt(open_.back().element, std::move(element));
        }
        return true;
    }

    bool start_array(std::size_t) override {
        if (open_.empty()) here().fail("a Tiled file starts with {{");
        std::vector<std::string>& arrays = open_.back().arrays;
        budget_.add_element(static_cast<int>(open_.size() + arrays.size()), here());
        arrays.push_back(arrays.empty() ? key_ : arrays.back());
        return true;
    }

    bool end_array() override {
        open_.back().arrays.pop_back();
        return true;
    }

    bool parse_error(std::size_t, const std::string&, const nlohmann::detail::exception& error) override {
        const std::string_view cause = error.what();
        here().fail("the JSON is damaged or cut short ({}); save the file again from Tiled",
                    printable(trimmed(cause.substr(cause.find(']') + 1, 200))));
    }

private:
    struct Open {
        Element element;
        /// The keys of the arrays that are open within it.
        std::vector<std::string> arrays;
    };

    Origin here() {
        return origin_.at_line(
            lines_.line_at(stream_.rdbuf()->pubseekoff(0, std::ios::cur, std::ios::in) - std::streampos(1)));
    }

    bool add_value(std::string value) {
        if (open_.empty()) here().fail("a Tiled file starts with {{");
        auto& [element, arrays] = open_.back();
        const bool holds_cells = element.tag == "layer" || element.tag == "chunk";
        if (!arrays.empty()) {
            if (holds_cells && arrays.back() == "data") element.text.append(value).append(",");
        } else if (holds_cells && key_ == "data") {
            element.text = std::move(value);
        } else {
            const Origin origin = here();
            budget_.add_attribute(origin);
            element.attributes.add(key_, std::move(value), origin.line);
        }
        return true;
    }

    static void adopt(Element& parent, Element child) {
        if (child.tag == "property") return add_json_property(parent, child);
        if (child.tag == "properties") return add_json_members(parent, "", child);
        if (child.tag == "tiles" || child.tag == "tileproperties") {
            child.attributes.origin.fail(
                "this is the JSON of Tiled before 1.2; export it with a newer Tiled");
        }
        if (child.tag == "polygon" || child.tag == "polyline") {
            if (parent.children.empty() || parent.children.back().tag != child.tag) {
                add_json_child(parent, child.tag);
            }
            parent.children.back().text +=
                fmt::format("{},{} ", child.attributes.text("x"), child.attributes.text("y"));
        } else {
            parent.children.push_back(std::move(child));
        }
    }

    std::istringstream stream_;
    LineCounter lines_;
    Origin origin_;
    DocumentBudget budget_;
    std::string key_;
    std::vector<Open> open_;
    Element root_;
};

}  // namespace

Element parse_tiled_json(std::string_view text, const Origin& origin, std::string_view root_tag) {
    Element root = JsonConverter(text, origin, root_tag).convert();
    root.tag = lower_case(trimmed(root.attributes.text("type", root_tag)));
    return root;
}

}  // namespace rubble
