#include "server/sim/simulation.h"

#include <utility>

#include "common/world/blocks.h"
#include "server/sim/characters/controls.h"
#include "server/sim/commands.h"
#include "server/sim/stage.h"

namespace rubble {
namespace {

void move_bodies(Stage& stage) {
    prepare_props(stage);
    prepare_rigid_blocks(stage);
    step_physics(*stage.arena->physics);
    follow_seesaws(stage);
    follow_props(stage);
    step_debris(stage);
}

void hash_stage(Stage& stage) {
    TickHashes& hashes = stage.hashes;
    hashes[Subsystem::terrain] = stage.world.terrain_checksum();
    hashes[Subsystem::tiles] = stage.world.tiles_checksum();
    hashes[Subsystem::characters] = hash_characters(stage);
    hashes[Subsystem::seesaws] = hash_seesaws(stage);
    hashes[Subsystem::props] = hash_props(stage);
    hashes[Subsystem::projectiles] = hash_projectiles(stage);
    hashes[Subsystem::debris] = hash_debris(stage);
    hashes[Subsystem::match] = hash_round(stage);
}

}  // namespace

Stage::Stage(MatchSetup match_setup)
    : setup(std::move(match_setup)),
      debris_by_kind(debris_settings_by_kind(level(), settings())),
      random(setup.seed),
      world(setup.level, settings().terrain.speck_size),
      next_prop_id(static_cast<BodyId>(level().seesaws.size() + 1)) {}

Simulation::Simulation(MatchSetup setup) : stage_(std::make_unique<Stage>(std::move(setup))) {
    begin_round(*stage_, 1);
    if (stage_->setup.rules) stage_->rules = std::make_unique<Rules>(*stage_);
    hash_stage(*stage_);
}

Simulation::Simulation(Simulation&&) noexcept = default;
Simulation& Simulation::operator=(Simulation&&) noexcept = default;
Simulation::~Simulation() = default;

void Simulation::step(std::span<const Command> commands) {
    Stage& stage = *stage_;
    ++stage.tick;
    stage.edits.clear();
    stage.events.clear();
    stage.view_is_current = false;

    for (const Command& command : commands) apply_command(stage, command);
    if (stage.rules) stage.rules->after_commands();
    use_controls(stage);
    drive_seesaws(stage);
    move_bodies(stage);
    step_projectiles(stage);
    step_characters(stage);
    apply_pending(stage);
    if (stage.rules) stage.rules->after_moves();
    step_round(stage);
    if (stage.rules) stage.rules->after_round();
    settle_ground(stage);
    hash_stage(stage);
}

Tick Simulation::tick() const {
    return stage_->tick;
}

const MatchSetup& Simulation::setup() const {
    return stage_->setup;
}

const World& Simulation::world() const {
    return stage_->world;
}

const TickHashes& Simulation::hashes() const {
    return stage_->hashes;
}

const View& Simulation::view() const {
    Stage& stage = *stage_;
    View& view = stage.view;
    if (std::exchange(stage.view_is_current, true)) return view;
    view.tick = stage.tick;
    view.edit_count = stage.edit_count;
    view.round = stage.round;
    view.values = stage.values;
    show_characters(stage, view.characters);
    show_seesaws(stage, view.seesaws);
    show_props(stage, view.props);
    show_projectiles(stage, view.projectiles);
    show_debris(stage, view.bursts);
    return view;
}

std::span<const Edit> Simulation::edits() const {
    return stage_->edits;
}

std::span<const Event> Simulation::events() const {
    return stage_->events;
}

int Simulation::rigid_bodies() const {
    const Arena& arena = *stage_->arena;
    return static_cast<int>(arena.seesaws.size() + arena.props.size() + arena.debris.rigid_count);
}

std::int64_t Simulation::blocks_lost() const {
    return stage_->blocks_lost;
}

}  // namespace rubble
