#include "server/content/tiled/element.h"

#include <algorithm>
#include <set>

#include "common/core/text.h"
#include "common/world/setting_fields.h"
#include "server/content/level/object_classes.h"
#include "server/content/level/overrides.h"

namespace rubble {
namespace {

/// A mistyped setting counts too, so that it can be reported. Other members of a `debris` are another
/// program's.
bool is_rubble_property(std::string_view key) {
    static const std::set<std::string_view> known = [] {
        std::set<std::string_view> keys(collision_keys.begin(), collision_keys.end());
        for (std::size_t kind = 0; kind < object_class_names.size(); ++kind) {
            for (const std::string_view full : properties_of(static_cast<ObjectClass>(kind)))
                keys.insert({full, short_key(full)});
        }
        return keys;
    }();
    if (known.contains(key)) return true;
    constexpr std::size_t longest_setting = 32;
    if (key.size() > longest_setting || !(key.starts_with("debris.") || key.starts_with("seesaw.")))
        return false;
    std::vector<std::string_view> settings;
    for (const Field<Settings>& field : setting_fields()) {
        if (field.key.starts_with(key.substr(0, key.find('.') + 1))) settings.push_back(field.key);
    }
    return !suggestion(key, settings).empty();
}

}  // namespace

const Element* Element::child(std::string_view child_tag) const {
    const auto found = std::ranges::find(children, child_tag, &Element::tag);
    return found == children.end() ? nullptr : &*found;
}

std::string Element::class_name() const {
    const std::string_view name = trimmed(attributes.text("class", ""));
    return lower_case((name.empty() ? trimmed(attributes.text("type", "")) : name).substr(0, 64));
}

void Element::describe() {
    const bool is_layer = tag == "layer" || tag == "objectgroup" || tag == "imagelayer" || tag == "group";
    const bool is_numbered = tag == "object" || tag == "tile";
    if (!is_layer && !is_numbered && tag != "tileset") return;
    std::string subject = is_layer ? "layer" : tag;
    if (is_numbered && attributes.has("id"))
        subject.append(" ").append(printable(attributes.text("id").substr(0, 12)));
    if (!attributes.text("name", "").empty()) subject.append(" ").append(in_quotes(attributes.text("name")));
    attributes.origin.subject = subject;
    properties.origin.subject = subject;
}

void Element::open_property(const std::string& name) {
    if (tag == "object" || tag == "tile") all_properties[name].clear();
}

void Element::add_property(const std::string& name, const std::string& path, PropertyValue value, int line) {
    Property property{name + path, std::move(value)};
    const std::string key = lower_case(trimmed(property.name));
    // Tiled tells `Speed` from `speed`. Where a map has both, the first is another program's.
    if (is_rubble_property(key) && (property.name == key || !properties.has(key))) {
        // Templates copy these to each object.
        constexpr std::size_t longest_value = 256;
        const std::string written =
            std::visit([](const auto& held) { return fmt::format("{}", held); }, property.value);
        Attributes one;
        one.origin = properties.origin;
        one.add(key, written.substr(0, longest_value), line, name);
        properties.overlay(one);
    }
    if (tag == "object" || tag == "tile") all_properties[name].push_back(std::move(property));
}

Element read_tiled_document(ByteView bytes, const std::filesystem::path& path, std::string_view root_tag) {
    const Origin origin = Origin::of(path.string());
    if (bytes.size() > max_document_bytes)
        origin.fail("the file is larger than {} MiB", max_document_bytes >> 20);
    const std::size_t start = text_of(bytes).find_first_of("<{");
    if (start == std::string_view::npos) origin.fail("not a Tiled {}: it is neither XML nor JSON", root_tag);
    Element root = bytes[start] == '<' ? parse_tiled_xml(bytes, origin)
                                       : parse_tiled_json(utf8_text(bytes, origin), origin, root_tag);
    if (root.tag != root_tag)
        origin.fail("not a Tiled {}: the file holds a {}", root_tag, in_quotes(root.tag));
    return root;
}

void DocumentBudget::add_element(int depth, const Origin& origin) {
    if (depth > max_nesting) origin.fail("nested more than {} deep; use fewer groups", max_nesting);
    if (++elements_ > max_elements) origin.fail("the file has more than {} elements", max_elements);
}

void DocumentBudget::add_attribute(const Origin& origin) {
    if (++attributes_ > max_document_attributes)
        origin.fail("the file has more than {} values", max_document_attributes);
}

int LineCounter::line_at(std::ptrdiff_t offset) {
    offset = std::clamp(offset, counted_, std::ssize(text_));
    line_ += static_cast<int>(std::count(text_.begin() + counted_, text_.begin() + offset, '\n'));
    counted_ = offset;
    return line_;
}

}  // namespace rubble
