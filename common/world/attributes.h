#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "common/world/pose.h"

// The values that rules attach to players and entities.
namespace rubble {

/// Each number has one form, so that equal numbers compare and hash alike: a double, unless it is an integer
/// past 2^53, which a double would round.
using PublishedValue = std::variant<bool, double, std::string, std::int64_t>;

PublishedValue published_integer(std::int64_t integer);

/// A whole number, in either form.
std::optional<std::int64_t> integer_of(const PublishedValue& value);

/// Of a published value or an attribute. It has room for a player's name and a prefix.
inline constexpr std::size_t max_value_key_bytes = 128;
inline constexpr std::size_t max_attributes_each = 64;
inline constexpr std::size_t max_attributes = 16'384;

/// Who is sent an attribute. Files hold these numbers.
enum class Visibility : std::uint8_t { all, team, owner, server };

struct Attribute {
    PublishedValue value;
    Visibility visibility = Visibility::all;
    bool operator==(const Attribute&) const = default;
};

/// A player's name, or an entity's id.
using Target = std::variant<std::string, EntityId>;

struct AttributeSet {
    /// The player whom `owner` and `team` refer to, if any.
    std::string owner;
    std::map<std::string, Attribute> values;
    bool operator==(const AttributeSet&) const = default;
};

/// One attribute set to a value or removed.
struct AttributeChange {
    Target target;
    std::string owner;
    std::string key;
    std::optional<Attribute> attribute;
    bool operator==(const AttributeChange&) const = default;
};

/// Every target's attributes. Copies share the sets that have not changed, so copying and comparing cost
/// little however many attributes there are.
class AttributeTable {
public:
    using Sets = std::map<Target, std::shared_ptr<const AttributeSet>>;

    /// No set is empty.
    const Sets& sets() const;
    /// Null if it has none.
    const AttributeSet* find(const Target& target) const;
    std::size_t size() const { return size_; }

    /// Returns false, and changes nothing, if that would pass a limit above.
    bool apply(const AttributeChange& change);
    /// Replaces a target's whole set. Null or an empty one removes it.
    void assign(const Target& target, std::shared_ptr<const AttributeSet> set);

    /// What turns `before` into this: first what goes, then what comes.
    std::vector<AttributeChange> changes_since(const AttributeTable& before) const;

    bool operator==(const AttributeTable& other) const;

private:
    std::shared_ptr<Sets> sets_;
    std::size_t size_ = 0;
};

}  // namespace rubble
