#include "server/tools/recording_diff.h"

#include <fmt/format.h>

#include "common/core/error.h"
#include "common/recording/tick_cursor.h"
#include "server/tools/difference.h"

namespace rubble {
namespace {

std::string difference_line(const Difference& difference) {
    return fmt::format("{}: {} against {}", difference.place(), difference.first, difference.second);
}

/// To the next tick from `start` on.
bool advance_both_tracks(const RecordingFile& file, TickCursor& cursor, Tick start) try {
    do {
        if (!cursor.next()) return false;
    } while (cursor.now().view.tick < start);
    cursor.inputs();
    return true;
} catch (const InputError& error) {
    throw InputError("{}: {}", file.name(), error.what());
}

std::string hash_line(TickCursor& a, TickCursor& b) {
    const auto names = differing_subsystems(a.inputs(), b.inputs());
    return fmt::format("hash{}{}: {} against {}", names.empty() ? "" : " of ", fmt::join(names, ", "),
                       hash_text(a.now().hash), hash_text(b.now().hash));
}

}  // namespace

std::vector<std::string> diff_recordings(const RecordingFile& a, const RecordingFile& b) {
    std::vector<std::string> lines;
    if (const auto setup = first_difference(a.setup(), b.setup())) lines.push_back(difference_line(*setup));

    TickCursor first(a);
    TickCursor second(b);
    bool commands_agree = true;
    // Each revision hashes in its own way.
    bool compares_hashes = a.provenance().simulation_revision == b.provenance().simulation_revision;
    const Tick start = std::max(a.extent().first_tick, b.extent().first_tick);
    if (a.extent().first_tick != b.extent().first_tick)
        lines.push_back(
            fmt::format("first tick: {} against {}", a.extent().first_tick, b.extent().first_tick));
    while (advance_both_tracks(a, first, start) && advance_both_tracks(b, second, start)) {
        const ViewTick& one = first.now();
        const ViewTick& other = second.now();
        const auto report = [&](const std::string& what) {
            lines.push_back(fmt::format("tick {}: {}", one.view.tick, what));
        };
        // A file that begins with a checkpoint need not have the step that led to it.
        const bool has_step = start == 0 || one.view.tick > start;
        const auto command = commands_agree && has_step
                                 ? first_difference(first.inputs().commands, second.inputs().commands)
                                 : std::nullopt;
        if (command) report(difference_line(*command));
        commands_agree = commands_agree && !command;
        // A hash often differs some ticks before anything that can be seen.
        if (compares_hashes && one.hash != other.hash) {
            report(hash_line(first, second));
            compares_hashes = false;
        }
        // Each is taken as the other's writer would have seen it.
        const ViewTick& other_step = has_step ? other : one;
        const auto seen = first_difference(
            a.setup(),
            {second.tables().layout.restrict(one.view), one.edits, second.tables().restrict(one.events)},
            {first.tables().layout.restrict(other.view), other_step.edits,
             first.tables().restrict(other_step.events)});
        if (seen) {
            report(difference_line(*seen));
            break;
        }
    }
    if (a.extent().last_tick != b.extent().last_tick) {
        lines.push_back(fmt::format("last tick: {} against {}", a.extent().last_tick, b.extent().last_tick));
    }
    return lines;
}

}  // namespace rubble
