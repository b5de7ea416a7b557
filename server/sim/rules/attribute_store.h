#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <string>
#include <unordered_map>
#include <unordered_set>
#include <vector>

#include "common/world/attributes.h"

namespace rubble {

/// A match's attributes. A change costs the same however many there are: the hash is a sum over them, and the
/// table that views share is brought up to date only when it is asked for.
class AttributeStore {
public:
    /// Null if there is none.
    const Attribute* find(const Target& target, const std::string& key) const;

    /// Who was last meant to be sent a key, even if it has no value now. A new key is for all.
    Visibility visibility_of(const Target& target, const std::string& key) const;
    /// Throws InputError, and changes nothing, if that would pass a limit.
    void set(const Target& target, const std::string& key, Attribute attribute);
    /// A player's own are theirs from the start.
    void set_owner(const Target& target, const std::string& player);
    /// Takes a player who has left off all that they owned.
    void disown(const std::string& player);

    /// `visibility` is remembered for the next value.
    void erase(const Target& target, const std::string& key, Visibility visibility);
    void erase(const Target& target);
    void erase_if(const std::function<bool(const Target&)>& is_gone);

    /// 0 while there are none.
    std::uint64_t hash() const { return hash_; }
    const AttributeTable& table() const;
    /// For a checkpoint: the owners that set_owner(), and the keys and audiences that erase(), must be given
    /// again.
    std::vector<AttributeChange> removed() const;

private:
    /// What outlasts a value, so that a secret which is removed and set again is still a secret.
    struct Remembered {
        /// Of a target that has no attributes.
        std::string owner;
        /// The last max_attributes_each keys to be removed that were not for all, oldest first.
        std::vector<std::pair<std::string, Visibility>> keys;
    };

    void erase_values(const Target& target);

    /// No result depends on its order, or on that of `changed_`.
    std::unordered_map<Target, AttributeSet> sets_;
    std::map<Target, Remembered> remembered_;
    std::size_t size_ = 0;
    std::uint64_t hash_ = 0;
    mutable AttributeTable table_;
    /// The targets on which `table_` is behind.
    mutable std::unordered_set<Target> changed_;
};

}  // namespace rubble
