#pragma once

#include <cmath>
#include <cstring>
#include <optional>
#include <string>
#include <type_traits>
#include <vector>

#include "common/core/bytes.h"
#include "common/core/error.h"
#include "common/core/geometry.h"
#include "common/core/trig.h"

namespace rubble {

/// Copies state to or from bytes, bit for bit. One function, `serialize`, lists a type's members for both
/// directions, so the two cannot drift apart. The bytes have no tags, and suit only the build that knows the
/// same lists. Loading throws InputError where the bytes run out or a value is one that saving could not have
/// written.
class Archive {
public:
    /// For saving. The size is a guess that spares it from growing.
    explicit Archive(std::size_t expected_bytes) : saved_(expected_bytes) {}
    /// For loading.
    explicit Archive(ByteView bytes) : unread_(bytes), is_loading_(true) {}

    bool is_loading() const { return is_loading_; }
    std::size_t bytes_left() const { return unread_.size(); }
    Bytes take_bytes() {
        saved_.resize(size_);
        return std::move(saved_);
    }

    /// Checks only what is loaded.
    void require(bool holds, const char* what) const {
        if (is_loading_ && !holds) throw InputError("{} is out of range", what);
    }

    /// Any value of these types will do, as long as it is finite.
    template <typename... Values>
    void operator()(Values&... values) {
        (copy(values), ...);
    }

    /// Numbers or points that must lie within `limit` of 0.
    template <typename... Values>
    void within(double limit, const char* what, Values&... values) {
        (copy(values), ...);
        if (is_loading_) require((is_within(values, limit) && ...), what);
    }

    template <typename Number>
    void between(Number& value, double least, double most, const char* what) {
        copy(value);
        require(value >= least && value <= most, what);
    }

    template <typename Enum>
    void choice(Enum& value, Enum last, const char* what) {
        auto number = is_loading_ ? std::uint8_t{0} : static_cast<std::uint8_t>(value);
        between(number, 0, static_cast<int>(last), what);
        value = static_cast<Enum>(number);
    }

    /// The length of a list, each of whose items takes a byte or more.
    std::size_t count(std::size_t saved, std::size_t most = SIZE_MAX) {
        auto number = static_cast<std::uint32_t>(saved);
        copy(number);
        require(number <= most && number <= unread_.size(), "the length of a list");
        return number;
    }

    template <typename Item, typename Serialize>
    void list(std::vector<Item>& items, std::size_t most, Serialize serialize) {
        items.resize(count(items.size(), most));
        for (Item& item : items) serialize(item);
    }

    template <typename Value, typename Serialize>
    void optional(std::optional<Value>& value, Serialize serialize) {
        bool is_set = value.has_value();
        copy(is_set);
        if (is_set) serialize(value ? *value : value.emplace());
    }

    /// Items with no padding, as they lie in memory. The caller checks them.
    template <typename Item>
        requires std::is_trivially_copyable_v<Item>
    void array(std::vector<Item>& items) {
        const std::size_t length = count(items.size());
        require(length * sizeof(Item) <= unread_.size(), "the length of a list");
        items.resize(length);
        if (length > 0) raw(items.data(), length * sizeof(Item));
    }

    void raw(void* data, std::size_t size) {
        if (is_loading_) {
            if (size > unread_.size()) throw InputError("it is cut short");
            std::memcpy(data, unread_.data(), size);
            unread_ = unread_.subspan(size);
            return;
        }
        if (size_ + size > saved_.size()) saved_.resize(2 * (size_ + size));
        std::memcpy(saved_.data() + size_, data, size);
        size_ += size;
    }

private:
    template <typename Value>
    static bool is_within(const Value& value, double limit) {
        if constexpr (std::is_arithmetic_v<Value>) {
            return std::abs(static_cast<double>(value)) <= limit;
        } else {
            return is_within(value.x, limit) && is_within(value.y, limit);
        }
    }

    template <typename Number>
        requires std::is_arithmetic_v<Number>
    void copy(Number& number) {
        raw(&number, sizeof number);
        if constexpr (std::is_floating_point_v<Number>) require(std::isfinite(number), "a number");
    }

    void copy(bool& flag) {
        std::uint8_t byte = !is_loading_ && flag ? 1 : 0;
        between(byte, 0, 1, "a flag");
        flag = byte != 0;
    }

    /// Vec2, Pixel and their like.
    template <typename Point>
        requires(sizeof(Point) == 2 * sizeof(Point::x))
    void copy(Point& point) {
        (*this)(point.x, point.y);
    }

    void copy(Rect& rect) { within(1 << 24, "a rectangle", rect.x, rect.y, rect.width, rect.height); }

    void copy(Frame& frame) {
        within(1 << 24, "a position", frame.origin);
        within(1.01, "a rotation", frame.rotation.sin, frame.rotation.cos);
    }

    void copy(std::string& text) {
        text.resize(count(text.size()));
        if (!text.empty()) raw(text.data(), text.size());
    }

    Bytes saved_;
    std::size_t size_ = 0;
    ByteView unread_;
    bool is_loading_ = false;
};

}  // namespace rubble
