#include "common/world/attributes.h"

#include <algorithm>
#include <cmath>

namespace rubble {
namespace {

constexpr std::int64_t largest_exact_integer = std::int64_t{1} << 53;

}  // namespace

PublishedValue published_integer(std::int64_t integer) {
    if (integer < -largest_exact_integer || integer > largest_exact_integer) return integer;
    return static_cast<double>(integer);
}

std::optional<std::int64_t> integer_of(const PublishedValue& value) {
    if (const auto* integer = std::get_if<std::int64_t>(&value)) return *integer;
    const auto* number = std::get_if<double>(&value);
    if (number == nullptr || *number != std::floor(*number) ||
        std::abs(*number) > static_cast<double>(largest_exact_integer))
        return std::nullopt;
    return static_cast<std::int64_t>(*number);
}

const AttributeTable::Sets& AttributeTable::sets() const {
    static const Sets none;
    return sets_ ? *sets_ : none;
}

const AttributeSet* AttributeTable::find(const Target& target) const {
    const auto found = sets().find(target);
    return found == sets().end() ? nullptr : found->second.get();
}

bool AttributeTable::apply(const AttributeChange& change) {
    const AttributeSet* old = find(change.target);
    auto set = std::make_shared<AttributeSet>(old != nullptr ? *old : AttributeSet());
    if (change.attribute) {
        const bool is_new = set->values.insert_or_assign(change.key, *change.attribute).second;
        if (is_new && (set->values.size() > max_attributes_each || size_ == max_attributes)) return false;
        set->owner = change.owner;
    } else {
        set->values.erase(change.key);
    }
    if (old == nullptr || *old != *set) assign(change.target, std::move(set));
    return true;
}

void AttributeTable::assign(const Target& target, std::shared_ptr<const AttributeSet> set) {
    const AttributeSet* old = find(target);
    if (old == set.get()) return;
    if (old != nullptr) size_ -= old->values.size();
    // The thread that encodes a checkpoint may just have let go of these. use_count() alone would not order
    // its reads before the writes below, but dropping the temporary copy does.
    if (std::shared_ptr(sets_).use_count() != 2) sets_ = std::make_shared<Sets>(sets());
    if (set && !set->values.empty()) {
        size_ += set->values.size();
        (*sets_)[target] = std::move(set);
    } else {
        sets_->erase(target);
    }
}

std::vector<AttributeChange> AttributeTable::changes_since(const AttributeTable& before) const {
    std::vector<AttributeChange> changes;
    if (sets_ == before.sets_) return changes;
    for (const auto& [target, old] : before.sets()) {
        const AttributeSet* now = find(target);
        if (now == old.get()) continue;
        for (const auto& [key, attribute] : old->values) {
            if (now == nullptr || !now->values.contains(key)) changes.push_back({target, "", key});
        }
    }
    for (const auto& [target, now] : sets()) {
        const AttributeSet* old = before.find(target);
        if (old == now.get()) continue;
        for (const auto& [key, attribute] : now->values) {
            const bool is_held = old != nullptr && old->owner == now->owner && old->values.contains(key) &&
                                 old->values.at(key) == attribute;
            if (!is_held) changes.push_back({target, now->owner, key, attribute});
        }
    }
    return changes;
}

bool AttributeTable::operator==(const AttributeTable& other) const {
    return sets_ == other.sets_ || std::ranges::equal(sets(), other.sets(), [](const auto& a, const auto& b) {
               return a.first == b.first && (a.second == b.second || *a.second == *b.second);
           });
}

}  // namespace rubble
