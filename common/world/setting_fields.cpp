#include "common/world/setting_fields.h"

#include <array>

#include "common/core/time.h"
#include "common/world/level_materials.h"
#include "common/world/limits.h"

// Spells a member once, as both its key and its place.
#define FIELD(member) #member, [](auto& owner) -> Field<Settings>::Place { return &owner.member; }

namespace rubble {

// The columns are the key, default, least, most, unit and help. The rarer ones follow.
// clang-format off
std::span<const Field<Settings>> setting_fields() {
    static constexpr auto fields = std::to_array<Field<Settings>>({
        {FIELD(physics.gravity), 980, 0, 10'000, "px/s²", "The pull on everything, downwards."},
        {FIELD(physics.wind), 0, -10'000, 10'000, "px/s²", "The push to the right on projectiles that feel wind."},
        {FIELD(physics.substeps), 4, 1, 16, "", "Steps of the bodies in a tick; tall stacks need several.", false, 1},

        {FIELD(terrain.click_radius), 30, 0, 500, "px", "The radius that a player's click carves; 0 turns it off."},
        {FIELD(terrain.click_reach), 400, 0, max_coordinate_px, "px", "How far from a character a click can carve."},
        {FIELD(terrain.click_reload), 0.25, 0, 600, "s", "The least time between a player's carves."},
        {FIELD(terrain.speck_size), 4, 0, 64, "px", "Pieces up to this size that a carve cuts loose go with it."},
        {FIELD(terrain.collapse), 0, 0, 1, "", "Terrain and tiles that are cut loose fall."},
        {FIELD(terrain.crumble_size), 256, 0, 4'096, "px²", "A loose piece of up to this many pixels becomes debris."},
        {FIELD(terrain.max_pieces), 256, 0, max_pieces, "", "Past this many pieces, the smallest crumbles."},
        {FIELD(terrain.stress), 0, 0, 1, "", "Ground breaks under its own weight and its loads. It needs `terrain.collapse`."},
        {FIELD(terrain.strength), 200, min_strength_px, max_strength_px, "px", "How far a ledge 16 px thick reaches, for ground whose material gives no strength."},
        {FIELD(terrain.settle), 0, 0, 3'600, "s", "A piece that has slept this long is ground again; 0 is never."},

        {FIELD(character.width), 10, 2, 256, "px", "The width of a character's box."},
        {FIELD(character.height), 20, 2, 256, "px", "The height of a character's box."},
        {FIELD(character.max_step), 4, 0, 64, "px", "The highest rise that a character walks up."},
        {FIELD(character.walk_speed), 120, 0, 1'200, "px/s", "The speed of walking."},
        {FIELD(character.jump_speed), 340, 0, 2'400, "px/s", "The speed at which a jump starts."},
        {FIELD(character.weight), 1, 0, 1'000, "crates", "A character's load on a seesaw."},
        {FIELD(character.health), 100, 1, 1'000'000, "hit points", "Health after spawning."},
        {FIELD(character.respawn_delay), 1, 0, 3'600, "s", "The wait between dying and spawning again."},

        {FIELD(debris.blocks_per_side), 6, 2, max_blocks_per_side, "", "A tile shatters into this many blocks a side.", true},
        {FIELD(debris.impulse), 600, 0, 3'000, "px/s", "Blocks start upwards at this speed, and sideways at up to it."},
        {FIELD(debris.gravity_scale), 1, -10, 10, "", "A factor on gravity, for blocks."},
        {FIELD(debris.spin), 1.2, 0, 10, "°/px", "Blocks start with a random spin of up to this times the impulse."},
        {FIELD(debris.bounce), 0.25, 0, 0.9, "", "The share of its speed that a block keeps in a bounce."},
        {FIELD(debris.lifetime), 5, 0, 3'600, "s", "How long blocks live before the hold."},
        {FIELD(debris.hold), 0.5, 0, 60, "s", "How much longer they stay opaque."},
        {FIELD(debris.fade), 0.5, 0, 60, "s", "How long they then take to fade."},
        {FIELD(debris.one_way), 0, 0, 1, "", "Blocks are solid to each other from above only."},
        {FIELD(debris.debug), 0, 0, 1, "", "Draws blocks in random colours, and logs each break."},
        {FIELD(debris.settle), 0, 0, 1, "", "Sleeping blocks become ground, and do not fade."},
        {FIELD(debris.max_blocks), 20'000, 0, max_debris_blocks, "blocks", "Past this many blocks, the oldest go."},

        {FIELD(seesaw.sensitivity), 0.1, 0, 100, "°/s a px", "The speed that a load asks for, by its distance from the pivot."},
        {FIELD(seesaw.dead_zone), 2, 0, 10'000, "px", "A load this near the pivot's axis asks for nothing."},
        {FIELD(seesaw.slowdown), 1, 0, 1'000, "1/s", "How fast an unloaded seesaw loses its speed."},
        {FIELD(seesaw.max_angle), 35, 0, 180, "°", "How far a seesaw tilts either way."},
        {FIELD(seesaw.free), 0, 0, 1, "", "Seesaws turn all the way round."},

        {FIELD(match.teams), 0, 0, max_teams, "", "The number of teams; with 0, each plays alone."},
        {FIELD(match.friendly_fire), 0, 0, 1, "", "Players can hurt their team mates."},
        {FIELD(match.score_limit), 0, 0, 1'000'000, "points", "The score that wins a round; 0 is none."},
        {FIELD(match.round_time), 0, 0, 86'400, "s", "The length of a round; 0 is endless."},
        {FIELD(match.intermission), 4, 0, 600, "s", "The pause between rounds."},
        {FIELD(match.shelter), 1, 0, 1, "", "Ground between a blast and a target stops the harm and the knockback.", false, 0},
        {FIELD(match.spawn_players), 1, 0, 1, "", "Each player gets a character. If not, they have none until the rules give one."},

        {FIELD(network.max_players), 64, 0, max_characters, "", "The most players in a room."},
        {FIELD(network.max_spectators), 16, 0, 256, "", "The most spectators in a room."},
        {FIELD(network.snapshot_rate), 30, 1, ticks_per_second, "Hz", "How often clients are sent the moving things."},
        {FIELD(network.bandwidth), 1'024, 32, 1'000'000, "kbit/s", "The most that snapshots to one client may take."},
        {FIELD(network.view_width), 0, 0, max_coordinate_px, "px", "A client is sent only what is near a view this wide; 0 is everything."},
        {FIELD(network.view_height), 0, 0, max_coordinate_px, "px", "The same for its height."},
        {FIELD(network.open_spectating), 0, 0, 1, "", "With a view size, anyone may spectate, and not only those who bring a join token."},
        {FIELD(network.rewind), 0, 0, max_rewind_ticks * tick_seconds, "s", "How far back a hitscan shot or a player's ray is judged, to match what they saw."},
        {FIELD(network.predict_shots), 1, 0, 1, "", "Clients show their own shots and carves at once, and can work out their spread.", false, 0},
    });
    return fields;
}

std::span<const Field<Weapon>> weapon_fields() {
    static constexpr auto fields = std::to_array<Field<Weapon>>({
        {FIELD(speed), 900, 0, max_speed_px_per_s, "px/s", "The speed at which it leaves."},
        {FIELD(gravity), 0, -10, 10, "", "A factor on gravity; 0 flies straight."},
        {FIELD(wind), 0, -10, 10, "", "A factor on the wind."},
        {FIELD(bounce), 0, 0, 1, "", "The share of its speed that a bounce keeps; with 0 it goes off on contact."},
        {FIELD(fuse), 0, 0, 60, "s", "It goes off after this long; 0 is no fuse."},
        {FIELD(spread), 0, 0, 360, "°", "The width of the fan that shots scatter in."},
        {FIELD(count), 1, 1, 64, "", "Projectiles a shot."},
        {FIELD(carve_radius), 0, 0, 500, "px", "The terrain that it removes."},
        {FIELD(fill_radius), 0, 0, 500, "px", "The terrain that it adds."},
        {FIELD(shatter_radius), 0, 0, 500, "px", "Tiles this near break, besides the one that it hits."},
        {FIELD(blast_radius), 0, 0, 1'000, "px", "How far its harm and knockback reach, fading with distance."},
        {FIELD(drill), 0, 0, 2'000, "px", "How far it bores through terrain, carving as it goes."},
        {FIELD(hit_points), 10, 0, 1'000'000, "hit points", "The harm of a direct hit."},
        {FIELD(knockback), 0, 0, 3'000, "px/s", "The speed that it gives to what it hits."},
        {FIELD(reload), 0.25, 0, 600, "s", "The wait before its owner fires again."},
        {FIELD(fragments), 0, 0, 64, "", "How many of the weapon `fragment` it bursts into."},
        {FIELD(selectable), 1, 0, 1, "", "Players may fire it."},
        {FIELD(hitscan), 0, 0, 1, "", "It arrives in the tick that it is fired."},
    });
    return fields;
}
// clang-format on

}  // namespace rubble

#undef FIELD
