#include "server/recorder/restore.h"

#include <algorithm>
#include <set>

#include <fmt/ranges.h>

#include "common/core/text.h"
#include "common/recording/tick_cursor.h"
#include "common/world/setting_fields.h"
#include "server/recorder/recorder.h"

namespace rubble {
namespace {

/// Printable phrases such as "the rules" and "debris.impulse (600 to 100)".
std::vector<std::string> setup_changes(const MatchSetup& then, const MatchSetup& now) {
    std::vector<std::string> changes;
    if (then.rules != now.rules)
        changes.push_back(fmt::format("the rules ({})", now.rules ? printable(now.rules->name) : "none now"));
    for (const Field<Settings>& field : setting_fields()) {
        const double before = field.get(then.settings);
        const double after = field.get(now.settings);
        if (before != after)
            changes.push_back(
                fmt::format("{} ({} to {})", field.key, field.text_of(before), field.text_of(after)));
    }
    const auto compare_named = [&](std::string_view noun, const auto& before, const auto& after) {
        std::set<std::string> names;
        for (const auto& item : before) {
            if (std::ranges::count(after, item) == 0) names.insert(item.name);
        }
        for (const auto& item : after) {
            if (std::ranges::count(before, item) == 0) names.insert(item.name);
        }
        for (const std::string& name : names)
            changes.push_back(fmt::format("the {} {}", noun, printable(name)));
        if (names.empty() && before != after) changes.push_back(fmt::format("the order of the {}s", noun));
    };
    compare_named("weapon", then.settings.weapons, now.settings.weapons);
    const std::size_t outside_level = changes.size();
    compare_named("kind", then.level->kinds, now.level->kinds);
    compare_named("material", then.level->materials, now.level->materials);
    if (then.level->name != now.level->name)
        changes.push_back(fmt::format("the level's name ({} to {})", printable(then.level->name),
                                      printable(now.level->name)));
    if (changes.size() == outside_level && *then.level != *now.level)
        changes.emplace_back("the level's art, areas or properties");
    return changes;
}

/// Visits the input track from one tick to another. It leaves the view track unread, for speed.
void for_each_input(const RecordingFile& file, Tick first_tick, Tick last_tick,
                    const std::function<void(Tick, const InputTick&)>& visit) {
    for (std::optional segment = file.key_segment_for(first_tick);
         segment && segment->first_tick <= last_tick; segment = file.segment_after(*segment)) {
        Tick tick = segment->first_tick;
        for (const InputTick& input :
             decode_inputs(file.sections().content(segment->inputs), segment->tick_count())) {
            if (tick >= first_tick && tick <= last_tick) visit(tick, input);
            ++tick;
        }
    }
}

void replay_inputs(const RecordingFile& file, Tick last_tick, Simulation& simulation,
                   const ReplayProgress& progress) {
    const Tick first_tick = simulation.tick();
    for_each_input(file, first_tick, last_tick, [&](Tick tick, const InputTick& recorded) {
        if (tick > first_tick) simulation.step(recorded.commands);
        const auto subsystems = differing_subsystems(recorded, {.hashes = simulation.hashes()});
        if (!subsystems.empty())
            throw InputError("it diverged at tick {} in {}", tick, fmt::join(subsystems, ", "));
        if (progress && tick % ticks_per_second == 0) progress(tick - first_tick, last_tick - first_tick);
    });
}

Simulation world_at(const RecordingFile& file, Tick tick, const MatchSetup& setup) {
    const std::vector<StoredCheckpoint>& checkpoints = file.checkpoints();
    const auto later = std::ranges::upper_bound(checkpoints, tick, {}, &StoredCheckpoint::tick);
    Bytes earlier;
    // The view track has no accounts.
    std::vector<Join> later_joins;
    if (later != checkpoints.begin()) {
        const StoredCheckpoint& last = *std::prev(later);
        if (last.tick() == tick) return load_checkpoint(file, last, setup, Restore::world);
        earlier = file.sections().content(last.section);
        for_each_input(file, last.tick() + 1, tick, [&](Tick /*tick*/, const InputTick& input) {
            for (const Command& command : input.commands) {
                if (const auto* join = std::get_if<Join>(&command)) later_joins.push_back(*join);
            }
        });
    }
    World world(file.setup().level, file.setup().settings.terrain.speck_size);
    TickCursor cursor(file);
    cursor.seek(tick, &world);
    return {setup, file.setup(), world, cursor.now().view, earlier, later_joins};
}

std::string why_inexact(const RecordingFile& file) {
    const Provenance& maker = file.provenance();
    if (is_own_build(maker) && !file.checkpoints().empty())
        return "a coroutine was suspended at its checkpoints";
    return fmt::format("another build made it ({}, simulation revision {})", printable(maker.build),
                       maker.simulation_revision);
}

/// The cells that hold a tile, which a world's broken cells are counted by.
std::vector<std::pair<std::size_t, std::vector<bool>>> breakable_cells(const Level& level) {
    std::vector<std::pair<std::size_t, std::vector<bool>>> layers;
    for (std::size_t index = 0; index < level.layers.size(); ++index) {
        const Layer& layer = level.layers[index];
        if (layer.role == Role::breakable)
            layers.emplace_back(index, std::vector<bool>(layer.cells.begin(), layer.cells.end()));
    }
    return layers;
}

}  // namespace

bool is_own_build(const Provenance& provenance) {
    return provenance.simulation_revision == simulation_revision &&
           provenance.physics_fingerprint == physics_fingerprint();
}

std::optional<StoredCheckpoint> exact_checkpoint_for(const RecordingFile& file, Tick tick) {
    std::optional<StoredCheckpoint> last;
    if (!is_own_build(file.provenance())) return last;
    for (const StoredCheckpoint& checkpoint : file.checkpoints()) {
        if (checkpoint.is_exact() && checkpoint.tick() <= tick) last = checkpoint;
    }
    return last;
}

Simulation load_checkpoint(const RecordingFile& file, const StoredCheckpoint& checkpoint,
                           const MatchSetup& setup, Restore mode) try {
    Simulation simulation(setup, file.sections().content(checkpoint.section), mode);
    if (simulation.tick() != checkpoint.tick()) throw InputError("it is of tick {}", simulation.tick());
    return simulation;
} catch (const InputError& error) {
    throw InputError("at tick {}, byte {}: {}", checkpoint.tick(), checkpoint.section.offset, error.what());
}

Restored restore_match(const RecordingFile& file, Tick tick, MatchSetup setup,
                       const ReplayProgress& progress) try {
    setup.seed = file.setup().seed;
    const std::vector<std::string> changes = setup_changes(file.setup(), setup);
    std::vector<std::string> remarks;
    if (!changes.empty())
        remarks.push_back(
            fmt::format("{}: its world goes on with changes to {}", file.name(), fmt::join(changes, ", ")));
    const std::optional<StoredCheckpoint> checkpoint = exact_checkpoint_for(file, tick);
    if (!checkpoint) {
        remarks.push_back(fmt::format("{}: {}, so its world goes on under rules that are loaded afresh",
                                      file.name(), why_inexact(file)));
        return {world_at(file, tick, setup), false, remarks};
    }
    std::optional<Simulation> simulation;
    try {
        simulation = load_checkpoint(file, *checkpoint, file.setup(), Restore::exact);
    } catch (const InputError& error) {
        // If not even its world is sound, this throws with the checkpoint's place.
        load_checkpoint(file, *checkpoint, setup, Restore::world);
        remarks.push_back(fmt::format("{}: {}; only its world goes on", file.name(), error.what()));
        return {world_at(file, tick, setup), false, remarks, true};
    }
    replay_inputs(file, tick, *simulation, progress);
    if (changes.empty()) return {std::move(*simulation), true};
    return {Simulation(setup, simulation->checkpoint().encode(), Restore::world), false, remarks};
} catch (const InputError& error) {
    throw InputError("{}: cannot go on from it: {}", file.name(), error.what());
}

std::optional<std::string> how_level_differs(const Level& saved, const Level& now) {
    if (saved.bounds != now.bounds) return "its size differs";
    if (saved.terrain != now.terrain || saved.solid != now.solid || saved.platforms != now.platforms)
        return "its ground differs";
    if (breakable_cells(saved) != breakable_cells(now)) return "its breakable tiles differ";
    // A world knows what the level has placed by its index in these lists.
    const auto same_names = [](const auto& a, const auto& b) {
        return std::ranges::equal(a, b,
                                  [](const auto& one, const auto& other) { return one.name == other.name; });
    };
    if (!same_names(saved.props, now.props) || !same_names(saved.seesaws, now.seesaws) ||
        !same_names(saved.joints, now.joints)) {
        return "it has other props, seesaws or joints";
    }
    return std::nullopt;
}

Restored begin_scenario(const Scenario& scenario) {
    if (!scenario.checkpoint) return {Simulation(scenario.setup), true};
    const RecordingFile file(scenario.checkpoint->path, *scenario.checkpoint->contents);
    if (const auto difference = how_level_differs(*file.setup().level, *scenario.setup.level))
        throw InputError("{}: it does not fit the scenario's level: {}", file.name(), *difference);
    return restore_match(file, file.extent().last_tick, scenario.setup);
}

}  // namespace rubble
