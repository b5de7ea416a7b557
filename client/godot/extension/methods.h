#pragma once

#include <algorithm>
#include <limits>
#include <list>
#include <memory>
#include <type_traits>
#include <vector>

#include "meshes.h"

// The methods of the class RubbleCore. make_bindings.py writes nearly all of them from the library's header,
// in terms of the conversions here.
namespace rubble::godot {

struct Closer {
    void operator()(RubbleClient* client) const { rubble_close(client); }
};
/// All that a node holds. It is null while the node is closed.
using Handle = std::unique_ptr<RubbleClient, Closer>;

struct Parameter {
    const char* name;
    Type type;
};

/// As many as the method has parameters, and of their types.
using Arguments = std::span<const Variant>;

struct Method {
    const char* name;
    std::vector<Parameter> parameters;
    Variant (*body)(Handle& client, Arguments arguments);
    Type result;
    /// Of a result that is an array.
    Type element = Type::dictionary;
};

std::vector<Method> generated_methods();
/// Those, and the few that are written by hand.
const std::vector<Method>& methods();

// From Godot to C.

/// What cannot be converted is zero, and a whole number out of range is the nearest that fits.
template <typename Value>
Value value_of(const Variant& variant) {
    if constexpr (std::is_same_v<Value, RubblePoint>) {
        return variant.as(Type::vector2).point();
    } else if constexpr (std::is_floating_point_v<Value>) {
        return static_cast<Value>(variant.as(Type::real).real());
    } else {
        using Limits = std::numeric_limits<Value>;
        return static_cast<Value>(
            std::clamp<std::int64_t>(variant.as(Type::integer).integer(), Limits::min(), Limits::max()));
    }
}

/// Reads a dictionary for a struct, and keeps the texts that the struct points to. A missing key is 0 or
/// NULL.
class Fields {
public:
    explicit Fields(const Variant& dictionary) : dictionary_(dictionary) {}

    template <typename Value>
    Value get(const char* key) {
        const Variant value = dictionary_.at(key);
        if constexpr (std::is_same_v<Value, const char*>) {
            return value.type() == Type::nil ? nullptr
                                             : texts_.emplace_back(value.as(Type::string).text()).c_str();
        } else {
            return value_of<Value>(value);
        }
    }

private:
    const Variant& dictionary_;
    std::list<std::string> texts_;
};

template <typename Struct>
Struct struct_of(Fields&& from);

/// Of a temporary too, which lasts until the call that it is passed to has returned.
template <typename Value>
const Value* address_of(const Value& value) {
    return &value;
}

/// Never NULL, so that the library reports what is wrong with an empty file.
const std::uint8_t* start_of(std::span<const std::uint8_t> bytes);

// From C to Godot.

template <typename Struct>
Variant variant_of(const Struct& from);
template <>
Variant variant_of(const RubbleRect& from);
/// With `value` in place of `kind`, `number`, `integer` and `text`.
template <>
Variant variant_of(const RubbleValue& from);
/// `pixels` and `samples` are bytes, as Image and AudioStreamWAV take them.
template <>
Variant variant_of(const RubblePicture& from);
template <>
Variant variant_of(const RubbleSoundClip& from);

/// What a function writes to one struct, or else an empty dictionary.
template <typename Item, typename Function, typename... Leading>
Variant single(Function function, RubbleClient* client, Leading... leading) {
    Item item{};
    const bool is_given = client != nullptr && function(client, leading..., &item, sizeof item) == 0;
    return is_given ? variant_of(item) : Variant::dictionary({});
}

/// All of one of the library's lists. `leading` is what the function takes before its output.
template <typename Item, typename Function, typename... Leading>
std::vector<Item> fetch(Function function, RubbleClient* client, Leading... leading) {
    if (client == nullptr) return {};
    std::vector<Item> items(std::max(function(client, leading..., nullptr, 0, sizeof(Item)), 0));
    if (!items.empty() && function(client, leading..., items.data(), items.size(), sizeof(Item)) < 0)
        items.clear();
    return items;
}

template <typename Item>
Variant list_of(const std::vector<Item>& items) {
    if constexpr (std::is_same_v<Item, std::int32_t>) {
        return std::span(items);
    } else if constexpr (std::is_same_v<Item, RubbleFigure>) {
        return meshes_of(items);
    } else {
        Variant array = Variant::array(std::is_same_v<Item, RubbleRect> ? Type::rect2i : Type::dictionary);
        for (const Item& item : items) array.append(variant_of(item));
        return array;
    }
}

}  // namespace rubble::godot
