#include "common/world/attributes.h"

#include <algorithm>
#include <cmath>
#include <iterator>

namespace rubble {
namespace {

constexpr std::int64_t largest_exact_integer = std::int64_t{1} << 53;

void compare_sets(const Target& target, const AttributeSet& before, const AttributeSet& now,
                  std::vector<AttributeChange>& goings, std::vector<AttributeChange>& comings) {
    auto old = before.values.begin();
    const auto old_end = before.values.end();
    for (const auto& [key, attribute] : now.values) {
        for (; old != old_end && old->first < key; ++old) goings.push_back({target, "", old->first});
        const bool is_held =
            old != old_end && old->first == key && (old++)->second == attribute && before.owner == now.owner;
        if (!is_held) comings.push_back({target, now.owner, key, attribute});
    }
    for (; old != old_end; ++old) goings.push_back({target, "", old->first});
}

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
    std::vector<AttributeChange> comings;
    // Both are in order of target, so one walk pairs them.
    auto old = before.sets().begin();
    const auto old_end = before.sets().end();
    for (const auto& [target, now] : sets()) {
        for (; old != old_end && old->first < target; ++old)
            compare_sets(old->first, *old->second, {}, changes, comings);
        const AttributeSet* was = old != old_end && old->first == target ? (old++)->second.get() : nullptr;
        if (was == nullptr) compare_sets(target, {}, *now, changes, comings);
        if (was != nullptr && was != now.get()) compare_sets(target, *was, *now, changes, comings);
    }
    for (; old != old_end; ++old) compare_sets(old->first, *old->second, {}, changes, comings);
    if (changes.empty()) return comings;
    std::ranges::move(comings, std::back_inserter(changes));
    return changes;
}

bool AttributeTable::operator==(const AttributeTable& other) const {
    return sets_ == other.sets_ || std::ranges::equal(sets(), other.sets(), [](const auto& a, const auto& b) {
               return a.first == b.first && (a.second == b.second || *a.second == *b.second);
           });
}

}  // namespace rubble
