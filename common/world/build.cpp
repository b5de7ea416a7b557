#include "common/world/build.h"

#include "common/core/time.h"

namespace rubble {
namespace {

int subpixels_a_tick(double px_per_s) {
    return round_to_int(px_per_s * subpixels_per_px / ticks_per_second);
}

Build plain_build(const CharacterSettings& character, double gravity) {
    return {character.width,
            character.height,
            character.max_step,
            subpixels_a_tick(character.walk_speed),
            subpixels_a_tick(character.jump_speed),
            subpixels_a_tick(gravity * tick_seconds)};
}

}  // namespace

Build build_of(const Settings& settings, const Tuning& tuning) {
    const Build plain = plain_build(settings.character, settings.physics.gravity);
    return {std::max(2, plain.width + tuning.width),
            std::max(2, plain.height + tuning.height),
            std::max(0, plain.max_step + tuning.max_step),
            plain.walk + tuning.walk,
            plain.jump + tuning.jump,
            plain.gravity + tuning.gravity};
}

Tuning tuning_for(const Settings& settings, const CharacterSettings& own, double gravity_scale) {
    const Build plain = build_of(settings);
    const Build wanted = plain_build(own, settings.physics.gravity * gravity_scale);
    return {wanted.width - plain.width, wanted.height - plain.height, wanted.max_step - plain.max_step,
            wanted.walk - plain.walk,   wanted.jump - plain.jump,     wanted.gravity - plain.gravity};
}

Rect character_box(const MoveState& state, const Settings& settings) {
    return build_of(settings, state.tuning).box_at(state.centre);
}

Rect character_box(Pixel centre, const CharacterSettings& settings) {
    return Build{settings.width, settings.height}.box_at(centre);
}

}  // namespace rubble
