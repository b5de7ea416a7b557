#include "dictionaries.h"

// A field's name is its key.
#define FIELD(name) \
    { #name, from.name }
#define FLAG(name) \
    { #name, from.name != 0 }

namespace rubble::godot {
namespace {

Variant value_of(const RubbleValue& value) {
    if (value.kind == RUBBLE_BOOLEAN) return value.number != 0;
    // A number is a float, unless only an int can hold it.
    constexpr std::int64_t largest_exact = std::int64_t{1} << 53;
    if (value.integer > largest_exact || value.integer < -largest_exact)
        return static_cast<std::uint64_t>(value.integer);
    if (value.kind == RUBBLE_NUMBER) return value.number;
    return value.text;
}

}  // namespace

Variant dictionary_of(const RubbleStatus& from) {
    return Variant::dictionary({FIELD(message), FIELD(name), FIELD(time_ticks), FIELD(first_tick),
                                FIELD(last_tick), FIELD(generation), FIELD(state), FIELD(slot),
                                FIELD(progress), FIELD(round_trip_s), FIELD(loss),
                                FIELD(received_bytes_per_s), FLAG(sending)});
}

Variant dictionary_of(const RubbleMatch& from) {
    return Variant::dictionary({FIELD(level_name), FIELD(winner), FIELD(bounds), FIELD(parallax_origin),
                                FIELD(character_size), FIELD(background), FIELD(picture_count),
                                FIELD(full_health), FIELD(gravity), FIELD(wind), FIELD(round),
                                FLAG(round_over), FIELD(round_ends_at_tick)});
}

Variant dictionary_of(const RubblePlayer& from) {
    return Variant::dictionary(
        {FIELD(name), FIELD(slot), FIELD(team), FIELD(score), FIELD(deaths), FIELD(character)});
}

Variant dictionary_of(const RubbleCharacter& from) {
    return Variant::dictionary(
        {FIELD(name),      FIELD(centre),  FIELD(aim_degrees), FIELD(slot),    FIELD(team),   FIELD(score),
         FIELD(deaths),    FLAG(alive),    FIELD(health),      FLAG(grounded), FIELD(move),   FIELD(weapon),
         FIELD(velocity),  FIELD(size),    FIELD(full_health), FLAG(climbing), FLAG(on_rope), FIELD(rope_end),
         FLAG(has_sprite), FIELD(weapons), FLAG(out_of_sight), FIELD(player),  FIELD(id),     FIELD(mount)});
}

Variant dictionary_of(const RubbleBody& from) {
    return Variant::dictionary({FIELD(name), FIELD(id), FIELD(kind), FIELD(origin), FIELD(angle_degrees),
                                FIELD(health), FIELD(class_name), FIELD(carrier), FIELD(bounds),
                                FIELD(revision), FLAG(front), FLAG(animated)});
}

Variant dictionary_of(const RubbleJoint& from) {
    return Variant::dictionary({FIELD(name), FIELD(id), FIELD(kind), FIELD(a), FIELD(b), FIELD(length)});
}

Variant dictionary_of(const RubbleZone& from) {
    return Variant::dictionary(
        {FIELD(name),
         {"outline", std::span(from.outline, static_cast<std::size_t>(from.outline_count))},
         FLAG(climb),
         FIELD(gravity_scale),
         FIELD(drag),
         FIELD(buoyancy),
         FLAG(drawn)});
}

Variant dictionary_of(const RubbleAddedZone& from) {
    return Variant::dictionary({FIELD(id), FIELD(name), FIELD(corner), FIELD(size), FLAG(climb),
                                FIELD(gravity_scale), FIELD(drag), FIELD(buoyancy), FLAG(drawn)});
}

Variant dictionary_of(const RubbleProjectile& from) {
    return Variant::dictionary({FIELD(id), FIELD(weapon), FIELD(centre), FIELD(heading_degrees)});
}

Variant dictionary_of(const RubbleWeapon& from) {
    return Variant::dictionary({FIELD(name), FLAG(selectable), FIELD(speed), FIELD(gravity), FIELD(wind),
                                FIELD(reload_s), FIELD(blast_radius), FLAG(hitscan), FLAG(has_sprite),
                                FLAG(has_shot_sprite)});
}

Variant dictionary_of(const RubbleEvent& from) {
    return Variant::dictionary({FIELD(type), FIELD(player), FIELD(by), FIELD(text), FIELD(tick), FIELD(x),
                                FIELD(y), FIELD(amount), FIELD(x2), FIELD(y2), FIELD(character)});
}

Variant dictionary_of(const RubbleValue& from) {
    return Variant::dictionary({FIELD(key),
                                {"value", value_of(from)},
                                FIELD(body),
                                FIELD(player),
                                FIELD(label),
                                FIELD(display_order)});
}

Variant dictionary_of(const RubbleLayer& from) {
    return Variant::dictionary({FIELD(name), FIELD(role), FLAG(visible), FIELD(parallax), FLAG(foreground)});
}

}  // namespace rubble::godot

#undef FIELD
#undef FLAG
