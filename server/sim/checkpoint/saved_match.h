#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "common/world/command.h"
#include "common/world/match_setup.h"
#include "common/world/view.h"
#include "server/sim/checkpoint/ground_copy.h"
#include "server/sim/entities/entity.h"
#include "server/sim/joints/joints.h"
#include "server/sim/stress/stress.h"

// A checkpoint in memory, apart from its ground. schema/checkpoint.fbs explains the members.
namespace rubble {

struct MatchState;

struct SavedCharacter {
    std::string account;
    EntityId own_character = 0;
    std::map<std::string, double> tuned;
    double gravity_scale = 1;
    Tick respawns_at = 0;
    Input input;
    bool is_bot = false;
    std::optional<Pixel> destination;
};

struct SavedBody {
    Vec2 velocity_px_per_s;
    float spin_deg_per_s = 0;
    bool is_asleep = false;
    EntityId holder = 0;
    Vec2 offset;
    std::string freed_by;
    double travelled_px = 0;
};

struct SavedJoint {
    EntityId body_a = 0;
    EntityId body_b = 0;
    JointOrigin origin;
};

struct SavedProjectile {
    std::string owner;
    Vec2 velocity_px_per_s;
    Tick age = 0;
    int drilled_px = 0;
    EntityId shooter = 0;
    std::map<std::string, double> own_keys;
    std::string own_fragment;
};

struct SavedMatch {
    std::uint32_t revision = simulation_revision;
    View view;
    std::vector<std::string> weapon_names;
    std::vector<std::string> kind_names;
    std::vector<std::string> material_names;

    std::vector<SavedCharacter> characters;
    std::vector<SavedCharacter> npcs;
    std::vector<SavedBody> seesaws;
    std::vector<SavedBody> props;
    std::vector<SavedBody> pieces;
    std::vector<SavedJoint> joints;
    std::vector<SavedProjectile> projectiles;

    std::uint64_t random = 0;
    Ids ids;
    std::size_t next_spawn = 0;
    std::int64_t blocks_lost = 0;
    std::vector<AttributeChange> removed_attributes;
    Bytes rules_state;
    std::optional<SavedStress> stress;

    Bytes caches;
    Bytes rules_variables;
};

/// Copies a match between two ticks. `view` is its own.
SavedMatch save_match(MatchState& match, const View& view);
/// All that can be told or guessed of a match from what its clients saw. It has no caches.
SavedMatch save_match_as_seen(const MatchSetup& setup, const World& world, const View& view);

/// Replaces guesses with what an earlier checkpoint of the same match knew, of all that is still there.
void take_what_lasts(const SavedMatch& earlier, SavedMatch& seen);
/// Gives a player the account of their Join, and makes them a bot if it did. Does nothing if they are not
/// there.
void identify_player(SavedMatch& match, const Join& join);

/// The match's settings, with what the rules have tuned for a character. Throws InputError.
CharacterSettings settings_of(const SavedCharacter& character, const Settings& settings);

Bytes encode_checkpoint(const SavedMatch& match, const GroundCopy& ground);
/// Reads the ground into `world`, unless that is null. Throws InputError. Each list has the length of the
/// view's, and all numbers outside the view and the caches are in range.
SavedMatch decode_checkpoint(ByteView bytes, World* world);

}  // namespace rubble
