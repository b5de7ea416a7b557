#include "server/sim/rules/attribute_store.h"

#include <utility>
#include <vector>

#include "common/core/error.h"
#include "common/core/hash.h"

namespace rubble {
namespace {

template <typename Variant>
Hasher& hash_variant(Hasher& hasher, const Variant& variant) {
    std::visit([&](const auto& held) { hasher.add(variant.index(), held); }, variant);
    return hasher;
}

std::uint64_t hash_of_attribute(const Target& target, const std::string& key, const Attribute& attribute) {
    Hasher hasher;
    hash_variant(hasher, target).add(key, attribute.visibility);
    return hash_variant(hasher, attribute.value).value();
}

std::uint64_t hash_of_owner(const Target& target, const std::string& owner) {
    Hasher hasher;
    return owner.empty() ? 0 : hash_variant(hasher, target).add(owner).value();
}

}  // namespace

const Attribute* AttributeStore::find(const Target& target, const std::string& key) const {
    const auto set = sets_.find(target);
    if (set == sets_.end()) return nullptr;
    const auto found = set->second.values.find(key);
    return found == set->second.values.end() ? nullptr : &found->second;
}

Visibility AttributeStore::visibility_of(const Target& target, const std::string& key) const {
    if (const Attribute* attribute = find(target, key)) return attribute->visibility;
    if (const auto past = remembered_.find(target); past != remembered_.end()) {
        for (const auto& [removed, visibility] : past->second.keys) {
            if (removed == key) return visibility;
        }
    }
    return Visibility::all;
}

void AttributeStore::set(const Target& target, const std::string& key, Attribute attribute) {
    if (const Attribute* old = find(target, key)) {
        if (*old == attribute) return;
        hash_ -= hash_of_attribute(target, key, *old);
    } else if (size_ == max_attributes) {
        throw InputError("the match has {} attributes already; set one to nil to remove it", max_attributes);
    } else if (sets_[target].values.size() == max_attributes_each) {
        throw InputError("the target has {} attributes already; set one to nil to remove it",
                         max_attributes_each);
    } else {
        ++size_;
    }
    hash_ += hash_of_attribute(target, key, attribute);
    sets_[target].values[key] = std::move(attribute);
    changed_.insert(target);
    if (const auto past = remembered_.find(target); past != remembered_.end() && !past->second.owner.empty())
        set_owner(target, std::exchange(past->second.owner, {}));
    if (const auto* player = std::get_if<std::string>(&target)) set_owner(target, *player);
}

void AttributeStore::set_owner(const Target& target, const std::string& player) {
    const auto set = sets_.find(target);
    if (set == sets_.end()) {
        remembered_[target].owner = player;
        return;
    }
    if (set->second.owner == player) return;
    hash_ += hash_of_owner(target, player) - hash_of_owner(target, set->second.owner);
    set->second.owner = player;
    changed_.insert(target);
}

void AttributeStore::disown(const std::string& player) {
    for (const auto& [target, set] : sets_) {
        if (set.owner == player) set_owner(target, {});
    }
    for (auto& [target, past] : remembered_) {
        if (past.owner == player) past.owner.clear();
    }
}

void AttributeStore::erase(const Target& target, const std::string& key, Visibility visibility) {
    if (visibility != Visibility::all || remembered_.contains(target)) {
        auto& keys = remembered_[target].keys;
        std::erase_if(keys, [&](const auto& removed) { return removed.first == key; });
        if (visibility != Visibility::all) keys.emplace_back(key, visibility);
        if (keys.size() > max_attributes_each) keys.erase(keys.begin());
    }
    const Attribute* old = find(target, key);
    if (old == nullptr) return;
    auto& values = sets_.at(target).values;
    if (values.size() == 1) {
        if (const std::string& owner = sets_.at(target).owner; !owner.empty())
            remembered_[target].owner = owner;
        return erase_values(target);
    }
    hash_ -= hash_of_attribute(target, key, *old);
    values.erase(key);
    --size_;
    changed_.insert(target);
}

void AttributeStore::erase(const Target& target) {
    remembered_.erase(target);
    erase_values(target);
}

void AttributeStore::erase_values(const Target& target) {
    const auto gone = sets_.extract(target);
    if (gone.empty()) return;
    for (const auto& [key, attribute] : gone.mapped().values)
        hash_ -= hash_of_attribute(target, key, attribute);
    hash_ -= hash_of_owner(target, gone.mapped().owner);
    size_ -= gone.mapped().values.size();
    // Ids are never used again, so those that no view has seen must not pile up.
    if (table_.find(target) != nullptr) {
        changed_.insert(target);
    } else {
        changed_.erase(target);
    }
}

void AttributeStore::erase_if(const std::function<bool(const Target&)>& is_gone) {
    std::vector<Target> gone;
    for (const auto& [target, set] : sets_) {
        if (is_gone(target)) gone.push_back(target);
    }
    for (const Target& target : gone) erase_values(target);
    std::erase_if(remembered_, [&](const auto& past) { return is_gone(past.first); });
}

const AttributeTable& AttributeStore::table() const {
    for (const Target& target : changed_) {
        const auto set = sets_.find(target);
        table_.assign(target,
                      set == sets_.end() ? nullptr : std::make_shared<const AttributeSet>(set->second));
    }
    changed_.clear();
    return table_;
}

std::vector<AttributeChange> AttributeStore::removed() const {
    std::vector<AttributeChange> changes;
    for (const auto& [target, past] : remembered_) {
        if (!past.owner.empty()) changes.push_back({target, past.owner});
        for (const auto& [key, visibility] : past.keys)
            changes.push_back({target, {}, key, Attribute{false, visibility}});
    }
    return changes;
}

}  // namespace rubble
