#pragma once

#include "common/core/random.h"
#include "common/protocol/group_codec.h"
#include "tests/support/scenes.h"

namespace rubble {

/// A level with two groups of seesaws, a prop, and tiles that break into 100 blocks.
inline MatchSetup codec_setup() {
    TestLevel level(640, 480);
    level.terrain({0, 400, 640, 80}).tiles({1, 1, 4, 1});
    for (int i = 0; i < 18; ++i) level.seesaw({32 * i, 200, 24, 8});
    level.prop({100, 100, 16, 16});
    level.settings.debris.blocks_per_side = 10;
    return level.setup();
}

/// Any group, with all of its members.
inline Bytes encode_group(const GroupCodec& codec, Encoding encoding, GroupKey key, const Sample& sample,
                          Baselines baselines) {
    if (is_debris(key.kind)) return codec.encode_burst(encoding, key, sample, baselines);
    const std::uint32_t span = group_span(key.kind);
    return codec.encode_entities(encoding, key, {codec.rows_of(key.kind, *sample.bodies), span},
                                 codec.rows_of(key.kind, sample.tick, baselines).by_member(span));
}

/// Views of codec_setup() that no simulation would make: bodies come and go, rest, fly, creep and leap to the
/// ends of their ranges.
class RestlessView {
public:
    /// `wildness` is the chance that a value leaps.
    RestlessView(std::uint64_t seed, double wildness) : random_(seed), wildness_(wildness) {
        view_.seesaws.resize(18);
    }

    const View& next() {
        view_.tick += random_.integer(1, 3);
        come_and_go();
        for (CharacterView& character : view_.characters) stir(character);
        for (SeesawView& seesaw : view_.seesaws) {
            stir(seesaw.pose);
            stir(INT32_MAX / 2, seesaw.speed, seesaw.velocity.x, seesaw.velocity.y);
        }
        for (PropView& prop : view_.props) {
            stir(prop.pose);
            stir(1000, prop.health);
        }
        for (ProjectileView& projectile : view_.projectiles) {
            stir(51'200'000, projectile.position.x, projectile.position.y);
            projectile.heading += random_.integer(0, 900);
        }
        for (BurstView& burst : view_.bursts) stir(burst);
        return view_;
    }

private:
    template <typename... Values>
    void stir(int limit, Values&... values) {
        const auto next = [&](int value) {
            if (random_.chance(wildness_))
                return random_.chance(0.5) ? random_.integer(-limit, limit) : limit * random_.integer(-1, 1);
            return random_.chance(0.5) ? value : std::clamp(value + random_.integer(-9, 9), -limit, limit);
        };
        ((values = next(values)), ...);
    }

    void stir(Pose& pose) {
        stir(51'200'000, pose.x, pose.y);
        stir(180 * angle_steps_per_degree, pose.angle);
    }

    void stir(CharacterView& character) {
        MoveState& state = character.state;
        stir(200'000, state.centre.x, state.centre.y, state.velocity.x, state.velocity.y, state.anchor.x,
             state.anchor.y);
        stir(255, state.remainder.x, state.remainder.y);
        stir(INT32_MAX / 2, character.score, character.deaths, character.health);
        for (bool* flag : {&character.alive, &state.grounded, &state.frozen}) *flag = random_.chance(0.5);
        character.move = static_cast<std::int8_t>(random_.integer(-1, 1));
        character.aim = static_cast<Aim>(random_.next());
        character.weapon = static_cast<WeaponIndex>(random_.integer(0, 3));
        character.team = static_cast<std::uint8_t>(random_.integer(0, 8));
        if (random_.chance(wildness_)) state.support = static_cast<EntityId>(random_.next());
    }

    void stir(BurstView& burst) {
        std::erase_if(burst.blocks, [&](BlockView) { return random_.chance(0.002); });
        const double age = view_.tick - burst.born;
        for (BlockView& block : burst.blocks) {
            const bool flies = (burst.id + block.part / 20) % 2 == 0 && age < 40 + block.part % 7;
            int angle = block.angle;
            if (flies) {
                block.x = round_to_int((block.part * 1.37 - 60) * age);
                block.y = round_to_int(-80 * age + 980.0 * 8 / 3600 * age * (age + 1) / 2);
                angle = round_to_int(block.part * 2.11 * age);
            }
            if (random_.chance(flies ? wildness_ : wildness_ + 0.3)) stir(1'600'000, block.x, block.y, angle);
            block.angle = angle & (block_angle_steps - 1);
        }
    }

    void come_and_go() {
        const auto sometimes = [&](const auto&) { return random_.chance(0.01); };
        std::erase_if(view_.characters, sometimes);
        std::erase_if(view_.props, sometimes);
        std::erase_if(view_.projectiles, sometimes);
        std::erase_if(view_.bursts,
                      [&](const BurstView& burst) { return burst.blocks.empty() || sometimes(burst); });
        if (next_slot_ < 128) view_.characters.push_back({.slot = next_slot_++});
        view_.props.push_back({++next_id_, PropClass::enemy, random_.integer(-1, 0), {8, 9}});
        for (int i = random_.integer(0, 3); i > 0; --i) view_.projectiles.push_back({++next_id_, 2});
        if (!random_.chance(0.1)) return;
        view_.bursts.push_back({++next_id_, 0, 0, view_.tick});
        for (std::uint8_t part = 0; part < 100; ++part) view_.bursts.back().blocks.push_back({.part = part});
    }

    Random random_;
    double wildness_;
    View view_;
    Slot next_slot_ = 0;
    std::uint32_t next_id_ = 0xFFFF0000;
};

}  // namespace rubble
