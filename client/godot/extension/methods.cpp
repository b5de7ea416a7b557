#include "methods.h"

namespace rubble::godot {
namespace {

constexpr std::int64_t max_area_pixels = std::int64_t{8192} * 8192;

/// For a larger area it is too little, and the library then says so.
std::size_t room_for(RubbleRect area) {
    return static_cast<std::size_t>(
        std::clamp<std::int64_t>(std::int64_t{area.width} * area.height, 1, max_area_pixels));
}

template <typename Item>
std::span<const std::uint8_t> bytes_of(const Item* items, std::int64_t count) {
    return {reinterpret_cast<const std::uint8_t*>(items), sizeof(Item) * static_cast<std::size_t>(count)};
}

Variant plain_value_of(const RubbleValue& value) {
    if (value.kind == RUBBLE_BOOLEAN) return value.number != 0;
    // A number is a float, unless only an int can hold it.
    constexpr std::int64_t largest_exact = std::int64_t{1} << 53;
    if (value.integer > largest_exact || value.integer < -largest_exact)
        return static_cast<std::uint64_t>(value.integer);
    if (value.kind == RUBBLE_NUMBER) return value.number;
    return value.text;
}

Variant image_of(const RubblePicture& picture, bool animated) {
    return Variant::dictionary(
        {{"width", picture.width},
         {"height", picture.height},
         {"pixels", bytes_of(picture.pixels, std::int64_t{picture.width} * picture.height)},
         {"animated", animated}});
}

Variant paint(Handle& client, Arguments arguments) {
    const RubbleRect area = arguments[1].rect();
    std::vector<RubbleColor> pixels(room_for(area));
    const std::int32_t animated = rubble_paint(client.get(), value_of<std::uint32_t>(arguments[0]), &area,
                                               pixels.data(), pixels.size());
    if (animated < 0) return Variant::dictionary({});
    return image_of({pixels.data(), area.width, area.height}, animated != 0);
}

Variant read_ground(Handle& client, Arguments arguments) {
    const RubbleRect area = arguments[0].rect();
    std::vector<std::uint8_t> bits(room_for(area));
    const bool is_read = rubble_read_ground(client.get(), &area, bits.data(), bits.size()) == 0;
    return bytes_of(bits.data(), is_read ? area.width * area.height : 0);
}

Variant close(Handle& client, Arguments /*none*/) {
    client.reset();
    return {};
}

}  // namespace

const std::uint8_t* start_of(std::span<const std::uint8_t> bytes) {
    static constexpr std::uint8_t none = 0;
    return bytes.empty() ? &none : bytes.data();
}

template <>
Variant variant_of(const RubbleRect& from) {
    return from;
}

template <>
Variant variant_of(const RubbleValue& from) {
    return Variant::dictionary({{"key", from.key},
                                {"value", plain_value_of(from)},
                                {"body", from.body},
                                {"player", from.player},
                                {"label", from.label},
                                {"display_order", from.display_order}});
}

template <>
Variant variant_of(const RubblePicture& from) {
    return image_of(from, false);
}

template <>
Variant variant_of(const RubbleSoundClip& from) {
    return Variant::dictionary(
        {{"samples", bytes_of(from.samples, from.count)}, {"sample_rate", from.sample_rate}});
}

const std::vector<Method>& methods() {
    static const std::vector<Method> all = [] {
        using enum Type;
        std::vector<Method> listed = generated_methods();
        listed.push_back({"_close", {}, close, nil});
        listed.push_back({"paint", {{"id", integer}, {"area", rect2i}}, paint, dictionary});
        listed.push_back({"read_ground", {{"area", rect2i}}, read_ground, bytes});
        return listed;
    }();
    return all;
}

}  // namespace rubble::godot
