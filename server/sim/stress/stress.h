#pragma once

#include <cstdint>
#include <deque>
#include <map>
#include <set>
#include <span>
#include <string>
#include <vector>

#include "common/core/archive.h"
#include "common/world/structure.h"
#include "server/sim/characters/character.h"
#include "server/sim/debris/debris.h"
#include "server/sim/props/props.h"
#include "server/sim/terrain/ground.h"

namespace rubble {

struct StressContext {
    const TerrainSettings& settings;
    Tick tick;
    GroundContext ground;
    std::span<const Character> characters;
    std::span<const Prop> props;
    const Debris& debris;
    /// Null if there are none.
    const Mask* islands;
};

/// Some chunks of a mask, by their numbers.
using SomeChunks = std::map<std::uint32_t, Chunk>;

/// What a checkpoint's world keeps of a Stress. schema/checkpoint.fbs explains the members.
struct SavedStress {
    SomeChunks drawn;
    SomeChunks settled;
    std::vector<Rect> unchecked;
};

/// Breaks ground that is overloaded, a second after warning of it. stress.cpp has the method.
class Stress {
public:
    /// The ground as it is now counts as drawn. The world must outlive this.
    explicit Stress(const World& world);
    /// Throws InputError.
    Stress(const World& world, const SavedStress& saved);
    Stress(const Stress&) = delete;
    Stress(Stress&&) = default;
    Stress& operator=(const Stress&) = delete;

    /// Makes it as if it were new, at a cost that follows what has changed.
    void begin_round();

    SavedStress save() const;
    /// For an exact checkpoint: what SavedStress lacks or rounds.
    void serialize(Archive& archive);

    /// To be called with all cuts, and with all rectangles in which the ground has changed.
    void note_cuts(std::span<const Cut> cuts, Tick tick);
    void note_changes(std::span<const Rect> changed);

    /// Once a tick, while nothing is loose. Says whether it cracked any ground.
    bool step(const StressContext& context);

private:
    /// A place to examine once `due` has come.
    struct Check {
        Rect place;
        Tick due = 0;
        /// The player who is credited with what falls, or empty.
        std::string by;
        /// The place is a crack that another examination found.
        bool is_second_look = false;
    };
    /// Ground that has been warned of. Its place is one of its cracks.
    struct Warning : Check {
        Rect bounds;
    };

    void queue(Check check);
    void review_loads(const StressContext& context);
    void excuse(std::span<CrossSection> sections, const Structure& structure) const;
    std::vector<FreedGround> find_failures(const StressContext& context, Rect place);
    void suspect(const StressContext& context, const Check& check, const FreedGround& ground);
    bool examine(const StressContext& context, const Check& check);

    const World& world_;
    ColumnRuns runs_;
    ColumnRuns holds_;
    /// No solid tile has been set or cleared in them.
    bool has_levels_holds_;
    /// What was blocked when the round began, and the chunks that have changed since.
    Mask drawn_;
    std::set<std::uint32_t> changed_chunks_;
    /// Cells in which ground has settled, and not been disturbed since.
    Mask settled_;
    std::deque<Check> checks_;
    std::vector<Warning> warnings_;
    /// The weight at rest in each square at the last review, by row and column.
    std::map<std::pair<int, int>, float> loads_;
    /// The work that has been done ahead of the budget.
    std::int64_t debt_ = 0;
};

}  // namespace rubble
