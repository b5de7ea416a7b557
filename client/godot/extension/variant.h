#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <span>
#include <string>
#include <utility>

#include "client/library/rubble_client.h"

// engine.cpp alone includes Godot's header, so that the rest compiles where there is no Godot.
namespace rubble::godot {

/// Godot's own numbers for the types in use.
enum class Type {
    nil = 0,
    boolean = 1,
    integer = 2,
    real = 3,
    string = 4,
    vector2 = 5,
    rect2i = 8,
    color = 20,
    dictionary = 27,
    array = 28,
    bytes = 29,
    integers = 30,
    vector2s = 35,
    colors = 37,
};

/// Godot's Color.
struct FloatColor {
    float red, green, blue, alpha;

    explicit FloatColor(RubbleColor color)
        : red(share(color.red)),
          green(share(color.green)),
          blue(share(color.blue)),
          alpha(share(color.alpha)) {}
    static float share(std::uint8_t channel) { return static_cast<float>(channel) / 255; }
};

/// A value that the engine owns.
class Variant {
public:
    Variant() = default;
    Variant(const Variant& other);
    Variant& operator=(const Variant&) = delete;
    ~Variant();

    Variant(bool value);
    Variant(std::int32_t value);
    Variant(std::uint32_t value);
    Variant(std::uint64_t value);
    Variant(double value);
    /// NULL is empty.
    Variant(const char* text);
    Variant(RubblePoint point);
    Variant(RubbleRect rect);
    Variant(RubbleColor color);
    Variant(std::span<const std::uint8_t> bytes);
    Variant(std::span<const std::int32_t> integers);
    Variant(std::span<const RubblePoint> points);
    Variant(std::span<const FloatColor> colors);

    static Variant dictionary(std::initializer_list<std::pair<const char*, Variant>> entries);
    /// An empty one that takes only this type.
    static Variant array(Type element);
    void append(const Variant& element);

    /// A dictionary's value, or nil.
    Variant at(const char* key) const;

    Type type() const;
    /// What cannot be converted gives that type's empty value.
    Variant as(Type wanted) const;

    /// Each needs a value of its own type.
    std::int64_t integer() const;
    double real() const;
    std::string text() const;
    RubblePoint point() const;
    RubbleRect rect() const;
    /// They last as long as this does.
    std::span<const std::uint8_t> bytes() const;

private:
    /// As in a single-precision build of Godot. Zeros are nil.
    [[maybe_unused]] alignas(8) std::array<std::byte, 24> storage_{};
};

}  // namespace rubble::godot
