#pragma once

#include <algorithm>
#include <optional>
#include <span>
#include <utility>
#include <vector>

#include "common/core/hash.h"
#include "common/world/fields/field.h"
#include "common/world/view.h"

namespace rubble {

/// Files and the wire hold these numbers: add to the end only. A burst of debris has a codec of its own, and
/// takes two numbers because it may not fit one datagram.
enum class KindNumber : std::uint32_t {
    characters,
    seesaws,
    projectiles,
    props,
    burst,
    burst_rest,
    pieces,
    joints,
    npcs,
    zones
};

/// One of a View's lists of entities, and all that generic code has to know of it.
template <typename Item>
struct Kind {
    using Entity = Item;

    KindNumber number;
    /// Its key in the JSON state, and what one of them is called.
    std::string_view name;
    std::string_view noun;
    std::vector<Entity> View::*list;
    std::size_t max_count;
    /// How many consecutive numbers travel together. A group must fit a datagram.
    std::uint32_t group_span;
    std::span<const ViewField<Entity>> fields;
};

template <typename Entity>
const Kind<Entity>& kind_of();

template <>
const Kind<CharacterView>& kind_of();
template <>
const Kind<SeesawView>& kind_of();
template <>
const Kind<PropView>& kind_of();
template <>
const Kind<ProjectileView>& kind_of();
template <>
const Kind<PieceView>& kind_of();
template <>
const Kind<JointView>& kind_of();
template <>
const Kind<NpcView>& kind_of();
template <>
const Kind<ZoneView>& kind_of();

template <typename Visit>
void for_each_kind(Visit visit) {
    visit(kind_of<CharacterView>());
    visit(kind_of<SeesawView>());
    visit(kind_of<PropView>());
    visit(kind_of<ProjectileView>());
    visit(kind_of<PieceView>());
    visit(kind_of<JointView>());
    visit(kind_of<NpcView>());
    visit(kind_of<ZoneView>());
}

/// Does nothing for debris, or for a kind that this build does not know.
template <typename Visit>
void with_kind(KindNumber number, Visit visit) {
    for_each_kind([&](const auto& kind) {
        if (kind.number == number) visit(kind);
    });
}

/// A seesaw has no number of its own: it never leaves its place in the list.
template <typename Entity>
inline constexpr bool is_numbered_by_place = std::is_same_v<Entity, SeesawView>;

/// What tells an entity from the others of its kind: its slot, its id, or else `place`.
template <typename Entity>
std::uint32_t number_of(const Entity& entity, std::size_t place) {
    if constexpr (is_numbered_by_place<Entity>) {
        return static_cast<std::uint32_t>(place);
    } else if constexpr (std::is_same_v<Entity, CharacterView>) {
        return entity.slot;
    } else {
        return entity.id;
    }
}

template <typename Entity>
void set_number(Entity& entity, std::uint32_t number) {
    if constexpr (std::is_same_v<Entity, CharacterView>) {
        entity.slot = static_cast<Slot>(std::min<std::uint32_t>(number, UINT8_MAX));
    } else if constexpr (!is_numbered_by_place<Entity>) {
        entity.id = number;
    }
}

/// Where an entity is, in pixels: the first two fields that its table blends.
template <typename Entity>
Pixel place_of(const Entity& entity) {
    std::optional<int> x;
    for (const ViewField<Entity>& field : kind_of<Entity>().fields) {
        if ((field.uses & field_use::blended) == 0) continue;
        const int px = field.get(entity) / (field.unit == Unit::subpixel ? subpixels_per_px : 1);
        if (x) return {*x, px};
        x = px;
    }
    return {};
}

using FieldValues = std::vector<std::pair<std::string_view, FieldValue>>;

/// An entity's fields that have `use`, one of field_use's, or all of them for field_use::internal.
template <typename Entity>
FieldValues field_values(const Entity& entity, std::uint8_t use, const Settings& settings) {
    FieldValues values;
    for (const ViewField<Entity>& field : kind_of<Entity>().fields) {
        const bool applies = field.applies_to == nullptr || field.applies_to(entity);
        if (use == field_use::internal || ((field.uses & use) != 0 && applies))
            values.emplace_back(field.name, user_value(field.unit, field.get(entity), settings));
    }
    return values;
}

/// A field that is 0 adds nothing, so a new field at the end of a table changes the hashes of only those
/// matches that use it.
template <typename Entity>
void hash_fields(Hasher& hasher, const Entity& entity) {
    hasher.add(number_of(entity, 0));
    std::uint64_t place = 0;
    for (const ViewField<Entity>& field : kind_of<Entity>().fields) {
        ++place;
        if (const auto steps = static_cast<std::uint32_t>(field.get(entity))) hasher.add(place << 32 | steps);
    }
}

}  // namespace rubble
