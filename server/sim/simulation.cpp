#include "server/sim/simulation.h"

#include <functional>
#include <utility>

#include "server/sim/checkpoint/restore.h"
#include "server/sim/hashes.h"
#include "server/sim/match_state.h"
#include "server/sim/step.h"

namespace rubble {
namespace {

/// It comes last, so that the rules are not told of the making of the match.
void attach_rules(MatchState& match) {
    if (!match.setup.rules) return;
    match.rules = std::make_unique<Rules>(*match.setup.rules, match, match.random);
    match.vetoes = match.rules->vetoes();
    match.log.listener = std::bind_front(&Rules::note, match.rules.get());
    match.log.wants_carves = std::bind_front(&Rules::watches_carves, match.rules.get());
}

template <typename Read>
auto blaming_the_checkpoint(Read read) try {
    return read();
} catch (const InputError& error) {
    throw InputError("the checkpoint cannot be used: {}", error.what());
}

}  // namespace

Simulation::Simulation(MatchSetup setup)
    : match_(std::make_unique<MatchState>(std::move(setup))),
      ground_copy_(std::make_unique<GroundCopy>(world(), match_->setup)) {
    begin_round(*match_, 1);
    attach_rules(*match_);
    hashes_ = hash_match(*match_);
}

Simulation::Simulation(MatchSetup setup, ByteView checkpoint, Restore mode)
    : match_(std::make_unique<MatchState>(std::move(setup))),
      ground_copy_(std::make_unique<GroundCopy>(world(), match_->setup)) {
    resume(blaming_the_checkpoint([&] { return decode_checkpoint(checkpoint, &match_->ground.world); }),
           mode);
}

Simulation::Simulation(MatchSetup setup, const MatchSetup& then, const World& world, const View& view,
                       ByteView earlier_checkpoint, std::span<const Join> later_joins)
    : match_(std::make_unique<MatchState>(std::move(setup))),
      ground_copy_(std::make_unique<GroundCopy>(match_->ground.world, match_->setup)) {
    resume(blaming_the_checkpoint([&] {
               // The ground goes through its codec, which checks that it fits this level.
               flat::Builder builder;
               const Bytes ground = flat::finish(builder, write_world(builder, world));
               read_chunks(*flatbuffers::GetRoot<fb::WorldState>(ground.data()), match_->ground.world);
               SavedMatch saved = save_match_as_seen(then, world, view);
               if (!earlier_checkpoint.empty())
                   take_what_lasts(decode_checkpoint(earlier_checkpoint, nullptr), saved);
               for (const Join& join : later_joins) identify_player(saved, join);
               return saved;
           }),
           Restore::world);
}

void Simulation::resume(const SavedMatch& saved, Restore mode) {
    MatchState& match = *match_;
    blaming_the_checkpoint(
        [&] { mode == Restore::exact ? restore_exactly(match, saved) : restore_world(match, saved); });
    attach_rules(match);
    blaming_the_checkpoint([&] {
        if (match.rules && mode == Restore::exact)
            return match.rules->restore_exactly(saved.rules_state, saved.rules_variables);
        inherit_rules_state(saved.rules_state);
    });
    ground_copy_->update(match.ground.world);
    hashes_ = hash_match(match);
}

Simulation::Simulation(Simulation&&) noexcept = default;
Simulation& Simulation::operator=(Simulation&&) noexcept = default;
Simulation::~Simulation() = default;

void Simulation::step(std::span<const Command> commands) {
    view_is_current_ = false;
    step_match(*match_, commands);
    hashes_ = hash_match(*match_);
}

Tick Simulation::tick() const {
    return match_->tick;
}

const MatchSetup& Simulation::setup() const {
    return match_->setup;
}

const World& Simulation::world() const {
    return match_->ground.world;
}

const TickHashes& Simulation::hashes() const {
    return hashes_;
}

const View& Simulation::view() const {
    if (std::exchange(view_is_current_, true)) return view_;
    match_->describe(view_);
    snapshot_debris(match_->round_state->debris, view_.bursts);
    return view_;
}

std::span<const Edit> Simulation::edits() const {
    return match_->ground.edits;
}

std::span<const Event> Simulation::events() const {
    return match_->log.events;
}

std::span<const std::string> Simulation::script_tracebacks() const {
    return match_->rules ? match_->rules->tracebacks() : std::span<const std::string>();
}

std::string Simulation::account_of(std::string_view player) const {
    const Player* found = find_by_name(match_->players, player);
    return found != nullptr ? found->account : "";
}

bool Simulation::is_bot(std::string_view player) const {
    const Player* found = find_by_name(match_->players, player);
    return found != nullptr && found->is_bot;
}

void Simulation::profile_rules(ScriptProfile& profile) {
    if (match_->rules) match_->rules->profile_into(profile);
}

Checkpoint Simulation::checkpoint() const {
    ground_copy_->update(world());
    return {std::make_shared<const SavedMatch>(save_match(*match_, view())),
            std::make_shared<const GroundCopy>(*ground_copy_)};
}

bool Simulation::can_checkpoint_exactly() const {
    return !match_->rules || match_->rules->can_save_variables();
}

Bytes Simulation::rules_state() const {
    return match_->rules ? match_->rules->save_lasting() : match_->rules_state;
}

void Simulation::inherit_rules_state(ByteView state) {
    if (match_->rules) return match_->rules->restore_lasting(state);
    match_->rules_state.assign(state.begin(), state.end());
}

int Simulation::rigid_bodies() const {
    const RoundState& now = *match_->round_state;
    return static_cast<int>(now.seesaws.size() + now.props.size() + now.pieces.bodies.size());
}

std::int64_t Simulation::blocks_lost() const {
    return match_->blocks_lost;
}

}  // namespace rubble
