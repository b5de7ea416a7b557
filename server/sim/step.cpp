#include "server/sim/step.h"

#include <utility>

#include "server/sim/characters/controls.h"
#include "server/sim/characters/players.h"
#include "server/sim/entities/sleep.h"
#include "server/sim/match_state.h"
#include "server/sim/physics/floating.h"
#include "server/sim/physics/joint_access.h"
#include "server/sim/physics/platforms.h"
#include "server/sim/physics/stepper.h"
#include "server/sim/pieces/impacts.h"
#include "server/sim/props/handling.h"
#include "server/sim/seesaws/stops.h"
#include "server/sim/terrain/burial.h"

namespace rubble {
namespace {

template <typename... Cases>
struct Overloaded : Cases... {
    using Cases::operator()...;
};
template <typename... Cases>
Overloaded(Cases...) -> Overloaded<Cases...>;

/// Changes to the ground wait for apply_pending().
void apply_command(MatchState& match, const Command& command) {
    if (const auto* joining = std::get_if<Join>(&command)) {
        if (const auto bot = bot_in_the_way(match.players, *joining)) apply_command(match, Leave{*bot});
    }
    if (match.rules) match.rules->before_command(command);
    std::visit(Overloaded{
                   [&](const Join& joining) { join(match.context<CharacterContext>(), joining); },
                   [&](const Leave& leaving) { leave(match.context<CharacterContext>(), leaving.player); },
                   [&](const SetInput& change) {
                       set_input(match.context<CharacterContext>(), change.player, change.input);
                   },
                   [&](const Shoot& shot) { launch(match.context<LaunchContext>(), shot, {}); },
                   [&](const Restart&) { begin_round(match, match.round.number + 1); },
                   [&](const PlayerCommand& said) {
                       if (!match.rules && find_by_name(match.players, said.player) != nullptr)
                           chat(match.log, match.players, said);
                   },
                   [&](const Signal&) {},
                   [&](const auto& edit) { match.round_state->pending.emplace_back(edit); },
               },
               command);
}

void apply_pending(MatchState& match) {
    const auto context = match.context<ExplosionContext>();
    for (const auto& change : std::exchange(match.round_state->pending, {})) {
        std::visit(
            Overloaded{
                [&](const Carve& disc) { carve(context.ground, disc); },
                [&](const CreditedCarve& credited) { carve(context.ground, credited.disc, credited.by); },
                [&](const Fill& disc) { fill(context.ground, disc); },
                [&](const Shatter& block) { shatter(context.ground, block); },
                [&](const Explosion& explosion) { explode(context, explosion); },
            },
            change);
    }
}

BurialContext burial_context(MatchState& match) {
    return {match.context<PropContext>(), match.piece_context(), match.context<JointContext>()};
}

void begin_stress(RoundState& now, const World& world) {
    if (!now.last_stress) {
        now.stress.emplace(world);
        return;
    }
    now.stress.emplace(std::move(*now.last_stress)).begin_round();
    now.last_stress.reset();
}

/// Brings pieces, colliders, the distance field and all that stood on or in edited ground up to date.
void settle_ground(MatchState& match) {
    note_cuts(match.round_state->settling, match.ground, match.tick);
    std::vector<Rect> built = built_areas(match.ground);
    const EntityId first_new_id = match.ids.next_entity;
    std::optional<Stress>& stress = match.round_state->stress;
    if (stress) stress->note_cuts(match.ground.cuts, match.tick);
    const bool changed_pieces = settle_pieces(match.piece_context());
    const std::vector<Rect> edited = take_unsettled(match.ground);
    const TerrainSettings& terrain = match.setup.settings.terrain;
    if (stress) stress->note_changes(edited);
    if (!stress && terrain.stress && terrain.collapse) begin_stress(*match.round_state, match.ground.world);
    if (edited.empty() && !changed_pieces) return;
    RoundState& now = *match.round_state;
    now.colliders.refresh(edited);
    for (const Rect rect : edited) now.field.forget(rect);
    set_ground_stops(now.seesaws, match.ground.world.blocked(), edited);
    wake_debris(now.debris, edited);
    free_buried_bodies(burial_context(match), std::move(built), first_new_id);
    rescue_debris(match.debris_context());
    free_characters(match.context<CharacterContext>());
    // A piece that could not be freed may have been cut.
    if (!match.ground.cuts.empty()) settle_ground(match);
}

void bear_loads(MatchState& match) {
    RoundState& now = *match.round_state;
    if (now.stress &&
        now.stress->step({match.setup.settings.terrain, match.tick, match.context<GroundContext>(),
                          match.characters, now.props, now.debris, now.pieces.supports->islands()}))
        settle_ground(match);
}

/// Lets go of whatever has gone, or has been carved away.
void sync_ties(MatchState& match) {
    sync_attachments(match.context<PropContext>(), match.characters);
    sync_joints(match.context<JointContext>());
}

void move_bodies(MatchState& match) {
    RoundState& now = *match.round_state;
    if (std::ranges::any_of(now.bodies.of_kind(BodyKind::prop),
                            [&](const Body& prop) { return now.bodies.was_just_put(prop); }))
        free_buried_bodies(burial_context(match));
    now.bodies.begin_step();
    now.bodies.query(everywhere, rigid_kinds, [](const Body& body) { wrap_angle(*body.rigid); });
    drive_seesaws(match.seesaw_context(), now.seesaws);
    prepare_props(match.context<PropContext>());
    prepare_pieces(now.pieces);
    const std::set<const b2Body*> swinging = swinging_bodies(*now.physics);
    now.bodies.query(everywhere, loose_kinds, [&](const Body& body) {
        set_damping(body, swinging.contains(body.rigid));
        calm_if_lingering(now.bodies, body, apply_zones(*body.rigid, now.zones.active()));
    });
    step_debris(match.debris_context());
    prepare_joints(match.context<JointContext>());
    step_physics(*now.physics, match.setup.settings.physics.substeps,
                 {.prepare_ground = [&](Rect area) { now.colliders.prepare(area); },
                  .after_substep =
                      [&](std::span<b2Contact* const> pressing) {
                          weigh_joints(match.context<JointContext>());
                          note_piece_touches(now.pieces, now.props);
                          if (match.rules) match.rules->after_physics_substep(pressing);
                      }});
    sync_seesaws(match.seesaw_context(), now.seesaws);
    for (const EntityId held_back : sync_props(match.context<PropContext>()))
        break_torn_joints(match.context<JointContext>(), held_back);
    sync_pieces(match.piece_context());
    free_buried_bodies(burial_context(match));
    sleep_still_bodies(now.bodies);
    remove_expired_debris(now.debris, match.tick);
}

}  // namespace

void begin_round(MatchState& match, std::uint32_t number) {
    const Settings& settings = match.setup.settings;
    std::unique_ptr<Supports> supports =
        match.round_state ? std::move(match.round_state->pieces.supports) : nullptr;
    if (supports) supports->end_round();
    std::optional<Stress> last_stress =
        match.round_state ? std::move(match.round_state->stress) : std::nullopt;
    if (number > 1) restore_ground(match.ground);
    match.ground.unsettled.clear();
    match.round_state = std::make_unique<RoundState>(settings, match.ground.world);
    RoundState& now = *match.round_state;
    now.pieces.supports = std::move(supports);
    if (last_stress) now.last_stress.emplace(std::move(*last_stress));
    now.seesaws = make_seesaws(*match.setup.level, settings, now.bodies);
    set_ground_stops(now.seesaws, match.ground.world.blocked(), {&everywhere, 1});
    make_platforms(*now.physics, *match.setup.level);
    const EntityId first_prop = match.ids.next_entity;
    make_level_props(match.context<PropContext>());
    make_level_joints(match.context<JointContext>(), first_prop);
    free_buried_bodies(burial_context(match));
    // So that what starts on a seesaw is a load from the first tick.
    find_contacts(*now.physics);
    open_round(match.context<RoundContext>(), number);
    reset_players(match.context<CharacterContext>());
}

void step_match(MatchState& match, std::span<const Command> commands) {
    const std::vector<Command> from_bots = play_bots(match.context<BotsContext>(), match.setup.seed, [&] {
        View view;
        match.describe(view);
        return view;
    });
    match.log.tick = ++match.tick;
    match.log.events.clear();
    match.ground.edits.clear();

    if (match.rules) match.rules->before_commands();
    for (const Command& command : from_bots) apply_command(match, command);
    for (const Command& command : commands) apply_command(match, command);
    if (match.rules) match.rules->after_commands();
    for (const RouteEnd arrival : follow_routes(match.context<BotsContext>())) {
        if (match.rules) match.rules->after_arrival(arrival.character, arrival.has_reached);
    }
    if (match.can_settle) step_settling(match.settling_context());
    tidy_paint(match.round_state->settling, match.ground, match.round_state->debris, match.tick);
    settle_ground(match);

    use_controls(match.context<CharacterContext>(), match.context<LaunchContext>(),
                 match.round_state->pending);
    if (match.rules) match.rules->before_moves();
    move_bodies(match);
    resolve_piece_impacts(match.round_state->pieces, match.context<GroundContext>(),
                          match.context<CharacterContext>(), match.context<PropContext>());
    step_projectiles(match.flight_context(), match.round_state->projectiles);
    step_characters(match.context<CharacterContext>());
    apply_pending(match);
    sync_ties(match);
    if (match.rules) match.rules->after_moves();
    if (step_round(match.context<RoundContext>(), match.players)) begin_round(match, match.round.number + 1);
    if (match.rules) match.rules->after_round();
    sweep_characters(match.context<CharacterContext>());
    settle_ground(match);
    bear_loads(match);
    sync_ties(match);
    answer_menus(match.context<BotsContext>(), match.setup.seed);
}

}  // namespace rubble
