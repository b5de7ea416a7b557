#include <algorithm>
#include <optional>
#include <sstream>
#include <utility>

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "common/core/text.h"
#include "server/content/tiled/element.h"

namespace rubble {
namespace {

/// Flattens the JSON of a custom property's value as it is parsed. Its keys are the user's own, so none of
/// them means anything to Tiled or clashes with another.
class JsonPropertyValue {
public:
    struct Leaf {
        /// Such as "" for a plain value, ".a.b" for a member or ".1" for an item.
        std::string path;
        PropertyValue value;
        int line = 0;
    };

    /// How many objects and arrays are open.
    std::size_t depth() const { return scopes_.size(); }

    /// `key` is the last one that was parsed.
    void open(const std::string& key, bool is_list);
    void close() { scopes_.pop_back(); }
    void add(const std::string& key, PropertyValue value, int line);

    std::vector<Leaf> leaves;

private:
    /// Tiled wraps each item of a list in an object that has its `type` and its `value`.
    enum class Kind : std::uint8_t { members, list, item };
    struct Scope {
        Kind kind = Kind::members;
        /// None within what is no part of the value.
        std::optional<std::string> path;
        int items = 0;
    };

    std::optional<std::string> next_path(const std::string& key);

    std::vector<Scope> scopes_;
};

std::optional<std::string> JsonPropertyValue::next_path(const std::string& key) {
    if (scopes_.empty()) return "";
    Scope& scope = scopes_.back();
    if (!scope.path || scope.kind == Kind::item) return key == "value" ? scope.path : std::nullopt;
    return scope.path->substr(0, max_keys) + "." +
           (scope.kind == Kind::list ? std::to_string(++scope.items) : key);
}

void JsonPropertyValue::open(const std::string& key, bool is_list) {
    const Kind object = !scopes_.empty() && scopes_.back().kind == Kind::list ? Kind::item : Kind::members;
    scopes_.push_back({is_list ? Kind::list : object, next_path(key)});
}

void JsonPropertyValue::add(const std::string& key, PropertyValue value, int line) {
    if (std::optional<std::string> path = next_path(key))
        leaves.push_back({std::move(*path), std::move(value), line});
}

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
    bool boolean(bool value) override {
        return is_custom() ? add_custom(value) : add_value(value ? "true" : "false");
    }
    bool number_integer(number_integer_t value) override { return add_number(value); }
    bool number_unsigned(number_unsigned_t value) override { return add_number(value); }
    bool number_float(number_float_t value, const string_t&) override { return add_number(value); }
    bool string(string_t& value) override {
        return is_custom() ? add_custom(std::move(value)) : add_value(std::move(value));
    }
    bool binary(binary_t&) override { return true; }

    bool key(string_t& name) override {
        written_key_ = name.substr(0, max_keys);
        key_ = lower_case(written_key_);
        return true;
    }

    bool start_object(std::size_t) override {
        // Before Tiled 1.2, an object held the properties by name, and another their types.
        const bool is_old_list = !open_.empty() && open_.back().arrays.empty() &&
                                 (key_ == "properties" || key_ == "propertytypes");
        if (is_custom() || is_old_list) return open_custom(false);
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
        if (open_.back().custom.depth() > 0) return close_custom();
        Open done = std::move(open_.back());
        open_.pop_back();
        if (done.element.tag == "property" && !open_.empty()) {
            const std::string name(cut_to(done.element.attributes.text("name", ""), max_keys));
            open_.back().element.open_property(name);
            for (auto& [path, value, line] : done.custom.leaves)
                open_.back().element.add_property(name, path, std::move(value), line);
            return true;
        }
        reshape_as_tmx(done.element);
        if (open_.empty()) {
            root_ = std::move(done.element);
        } else {
            adopt(open_.back().element, std::move(done.element));
        }
        return true;
    }

    bool start_array(std::size_t) override {
        if (open_.empty()) here().fail("a Tiled file starts with {{");
        if (is_custom()) return open_custom(true);
        std::vector<std::string>& arrays = open_.back().arrays;
        budget_.add_element(static_cast<int>(open_.size() + arrays.size()), here());
        arrays.push_back(arrays.empty() ? key_ : arrays.back());
        return true;
    }

    bool end_array() override {
        if (open_.back().custom.depth() > 0) return close_custom();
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
        JsonPropertyValue custom;
        /// The key under which `custom` began.
        std::string custom_key;
    };

    /// Whether the next value is, or is within, that of a custom property.
    bool is_custom() const {
        if (open_.empty()) return false;
        const Open& open = open_.back();
        return open.custom.depth() > 0 ||
               (open.element.tag == "property" && open.arrays.empty() && key_ == "value");
    }

    bool open_custom(bool is_list) {
        Open& open = open_.back();
        budget_.add_element(static_cast<int>(open_.size() + open.custom.depth()), here());
        if (open.custom.depth() == 0) open.custom_key = key_;
        open.custom.open(written_key_, is_list);
        return true;
    }

    bool close_custom() {
        Open& open = open_.back();
        open.custom.close();
        if (open.custom.depth() > 0 || open.custom_key == "value") return true;
        for (auto& [path, value, line] : std::exchange(open.custom.leaves, {})) {
            if (open.custom_key == "properties")
                open.element.add_property(path.substr(1), "", std::move(value), line);
        }
        return true;
    }

    bool add_custom(PropertyValue value) {
        const Origin origin = here();
        budget_.add_attribute(origin);
        open_.back().custom.add(written_key_, std::move(value), origin.line);
        return true;
    }

    template <typename Number>
    bool add_number(Number value) {
        return is_custom() ? add_custom(static_cast<double>(value)) : add_value(fmt::to_string(value));
    }

    Origin here() {
        return origin_.at_line(
            lines_.line_at(stream_.rdbuf()->pubseekoff(0, std::ios::cur, std::ios::in) - std::streampos(1)));
    }

    bool add_value(std::string value) {
        if (open_.empty()) here().fail("a Tiled file starts with {{");
        Element& element = open_.back().element;
        const std::vector<std::string>& arrays = open_.back().arrays;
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
    std::string written_key_;
    /// The same in lower case.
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
