#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <string>

#include "common/core/bytes.h"
#include "common/world/command.h"
#include "common/world/event.h"
#include "common/world/match_setup.h"
#include "common/world/tick_hashes.h"
#include "common/world/view.h"
#include "common/world/world.h"
#include "server/sim/checkpoint/checkpoint.h"

namespace rubble {

/// The hash of a small built-in scene. It differs where Box2D was built to round differently.
std::uint64_t physics_fingerprint();

struct MatchState;
struct ScriptProfile;

/// One match: a pure function of its setup and its commands. Simulations share nothing, so each may run on
/// its own thread.
class Simulation {
public:
    /// The level must be a checked one. Throws InputError if the rules do not compile.
    explicit Simulation(MatchSetup setup);
    /// Goes on from what Checkpoint::encode() gave. Throws InputError, with the cause, if it cannot.
    Simulation(MatchSetup setup, ByteView checkpoint, Restore mode);
    /// Goes on from what clients saw of a match with the setup `then`, as Restore::world does. Bodies start
    /// from rest. An earlier checkpoint of that match supplies rubble.state and accounts, and the joins since
    /// then the other accounts.
    Simulation(MatchSetup setup, const MatchSetup& then, const World& world, const View& view,
               ByteView earlier_checkpoint = {}, std::span<const Join> later_joins = {});
    Simulation(Simulation&&) noexcept;
    Simulation& operator=(Simulation&&) noexcept;
    ~Simulation();

    /// Applies the commands in order, and goes from tick() to tick() + 1.
    void step(std::span<const Command> commands = {});

    Tick tick() const;
    const MatchSetup& setup() const;
    const World& world() const;
    const TickHashes& hashes() const;

    /// Built on the first call after each step, and valid until the next step.
    const View& view() const;

    /// Empty if there is no such player, or they joined without an account.
    std::string account_of(std::string_view player) const;
    bool is_bot(std::string_view player) const;

    /// What the last step did. The edits end at number view().edit_count.
    std::span<const Edit> edits() const;
    std::span<const Event> events() const;
    /// Where the rules were at each of its script_error events, in order: lines that start "stack
    /// traceback:".
    std::span<const std::string> script_tracebacks() const;
    /// From now on, adds where the rules' steps go to `profile`, which must outlive the match. No result
    /// changes.
    void profile_rules(ScriptProfile& profile);

    /// Copies the state, and changes nothing. It costs what has changed in the ground, and not the ground's
    /// size.
    Checkpoint checkpoint() const;
    /// False while a coroutine of the rules is suspended. A checkpoint then holds only the world.
    bool can_checkpoint_exactly() const;

    /// `rubble.state`, encoded, to hand to the next level's match. Empty if the table is.
    Bytes rules_state() const;
    /// Before the first step. Throws InputError, and changes nothing, if the bytes are damaged.
    void inherit_rules_state(ByteView state);

    /// The number of Box2D bodies that can move, and of blocks that fell out of the world.
    int rigid_bodies() const;
    std::int64_t blocks_lost() const;

private:
    void resume(const SavedMatch& saved, Restore mode);

    std::unique_ptr<MatchState> match_;
    /// As of the last checkpoint.
    std::unique_ptr<GroundCopy> ground_copy_;
    TickHashes hashes_;
    mutable View view_;
    mutable bool view_is_current_ = false;
};

}  // namespace rubble
