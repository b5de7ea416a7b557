#include "server/tools/verifier.h"

#include <algorithm>
#include <atomic>
#include <mutex>

#include <fmt/format.h>

#include "common/core/error.h"
#include "common/core/text.h"
#include "common/recording/earlier_files.h"
#include "common/recording/recording_encoder.h"
#include "common/recording/tick_cursor.h"
#include "server/recorder/restore.h"
#include "server/tools/difference.h"
#include "server/tools/parallel.h"

namespace rubble {
namespace {

bool is_older(const Provenance& theirs) {
    return theirs.simulation_revision < simulation_revision;
}

std::string name_revisions(const Provenance& theirs) {
    return fmt::format("made by simulation revision {} ({}), and this build has revision {}",
                       theirs.simulation_revision, printable(theirs.build), simulation_revision);
}

std::optional<std::string> why_not_simulated(const Provenance& theirs) {
    const Provenance ours = own_provenance();
    if (theirs.simulation_revision > simulation_revision) return name_revisions(theirs);
    if (theirs.physics_fingerprint != ours.physics_fingerprint) {
        return fmt::format(
            "made with physics fingerprint {} ({}), and this build has {}: its Box2D rounds differently",
            hash_text(theirs.physics_fingerprint), printable(theirs.build),
            hash_text(ours.physics_fingerprint));
    }
    return std::nullopt;
}

/// Simulates a recording again beside a cursor on it. Throws InputError where the file makes no sense.
class Replay {
public:
    Replay(const RecordingFile& file, Simulation& simulation)
        : file_(file), cursor_(file), simulation_(simulation) {}

    /// Goes to the simulation's tick, or steps into the file if that is the tick before its first.
    void start() {
        if (simulation_.tick() < file_.extent().first_tick) {
            advance();
        } else {
            cursor_.seek(simulation_.tick());
        }
    }

    std::uint64_t recorded_hash() const { return cursor_.now().hash; }

    bool advance() {
        if (!cursor_.next()) return false;
        met_unknown_command_ = met_unknown_command_ || cursor_.inputs().is_partial;
        simulation_.step(cursor_.inputs().commands);
        has_stepped_ = true;
        return true;
    }

    /// Sets the verdict if the present tick differs.
    bool diverges(Verdict& verdict) {
        const ViewTick& recorded = cursor_.now();
        const bool hashes_agree = recorded.hash == simulation_.hashes().whole() && subsystems().empty();
        const Tables& tables = cursor_.tables();
        // A checkpoint has a tick's state, and not what the step to it did.
        const std::vector<Event> events =
            has_stepped_ ? tables.restrict(recorded_events(simulation_.events())) : recorded.events;
        const auto difference =
            first_difference(simulation_.setup(), {recorded.view, recorded.edits, recorded.events},
                             {tables.layout.restrict(simulation_.view()),
                              has_stepped_ ? simulation_.edits() : recorded.edits, events});
        if (hashes_agree && !difference) return false;
        if (!difference && is_older(file_.provenance())) {
            verdict.inexact_from = verdict.inexact_from.value_or(simulation_.tick());
            return false;
        }

        verdict.answer = Answer::diverged;
        verdict.tick = simulation_.tick();
        const std::vector<std::string_view> names =
            hashes_agree ? std::vector<std::string_view>{"view"} : diverged_subsystems();
        verdict.subsystem = names.front();
        verdict.text = fmt::format("diverged at tick {} in {}", verdict.tick, fmt::join(names, ", "));
        if (difference) {
            verdict.text += fmt::format(": {} was {} and is now {}", difference->place(), difference->first,
                                        difference->second);
        }
        if (is_older(file_.provenance())) {
            verdict.answer = Answer::other_build;
            verdict.text = name_revisions(file_.provenance()) + "; it " + verdict.text;
        } else if (met_unknown_command_) {
            verdict.answer = Answer::other_build;
            verdict.text =
                fmt::format("made by a later build ({}), with commands that this one does not know; it {}",
                            printable(file_.provenance().build), verdict.text);
        }
        return true;
    }

private:
    std::vector<std::string_view> subsystems() {
        return differing_subsystems(cursor_.inputs(), {.hashes = simulation_.hashes()});
    }

    /// One time in 256 the bits that are kept of a subsystem's hash agree by chance. Later ticks then tell,
    /// the segment's last for certain. If none does, it is the view track's hash that is wrong.
    std::vector<std::string_view> diverged_subsystems() {
        std::vector<std::string_view> names = subsystems();
        while (names.empty() && cursor_.inputs().known_bits != UINT64_MAX && advance()) names = subsystems();
        if (names.empty()) names.emplace_back("view");
        return names;
    }

    const RecordingFile& file_;
    TickCursor cursor_;
    Simulation& simulation_;
    bool has_stepped_ = false;
    bool met_unknown_command_ = false;
};

Simulation simulation_for(const RecordingFile& file) try {
    return Simulation(file.setup());
} catch (const InputError& error) {
    throw InputError("{}: {}", file.name(), error.what());
}

void declare_damaged(Verdict& verdict, Tick last_sound_tick, std::string_view damage) {
    verdict.answer = Answer::damaged;
    verdict.text = fmt::format("damaged after tick {}: {}", last_sound_tick, damage);
}

/// Takes the verdict's simulation through a file, up to a tick, or until `goes_on` returns false. Returns the
/// file's own hash of that tick if all has matched, and else says why not in the verdict.
std::optional<std::uint64_t> replay_until(Tick last_tick, const RecordingFile& file, Verdict& verdict,
                                          const std::function<bool()>& goes_on) {
    Simulation& simulation = *verdict.simulation;
    // In format 2, the ticks between two files had no commands.
    while (simulation.tick() + 1 < file.extent().first_tick && goes_on()) simulation.step();
    verdict.tick = simulation.tick();
    Replay replay(file, simulation);
    try {
        replay.start();
        while (!replay.diverges(verdict)) {
            verdict.tick = simulation.tick();
            if (verdict.tick >= last_tick || !goes_on() || !replay.advance()) return replay.recorded_hash();
        }
    } catch (const InputError& error) {
        declare_damaged(verdict, verdict.tick, error.what());
    }
    return std::nullopt;
}

/// Ticks that are simulated on one core: from a checkpoint, or else from the setup at tick 0.
struct Stretch {
    std::optional<StoredCheckpoint> start;
    Tick last_tick = 0;

    Tick first_tick() const { return start ? start->tick() : 0; }
};

/// Each goes up to the tick at which the next begins, so every checkpoint is compared with the tick's hashes
/// from both sides.
std::vector<Stretch> stretches_of(const RecordingFile& file) {
    const Tick last_tick = file.extent().last_tick;
    const bool needs_checkpoint = file.label().needs_checkpoint;
    std::vector<Stretch> stretches;
    if (!needs_checkpoint) stretches.push_back({std::nullopt, last_tick});
    for (const StoredCheckpoint& checkpoint : file.checkpoints()) {
        // Of another revision's checkpoints only the world can be read, which is a last resort.
        if (is_older(file.provenance()) ? !stretches.empty() : !checkpoint.is_exact()) continue;
        if (checkpoint.tick() == 0 && !needs_checkpoint) {
            stretches.insert(stretches.begin(), {checkpoint, 0});
            continue;
        }
        if (!stretches.empty()) stretches.back().last_tick = checkpoint.tick();
        stretches.push_back({checkpoint, last_tick});
    }
    if (stretches.empty()) {
        throw InputError("{}: it cannot be simulated, since {}", file.name(),
                         file.checkpoints().empty() ? "it has no checkpoint"
                                                    : "a coroutine was suspended at each of its checkpoints");
    }
    return stretches;
}

Verdict verify_stretch(const RecordingFile& file, const Stretch& stretch,
                       const std::function<bool()>& goes_on) {
    Verdict verdict;
    const bool is_old = is_older(file.provenance());
    if (!stretch.start) verdict.simulation = simulation_for(file);
    try {
        if (stretch.start)
            verdict.simulation =
                load_checkpoint(file, *stretch.start, file.setup(), is_old ? Restore::world : Restore::exact);
    } catch (const InputError& error) {
        verdict.tick = stretch.first_tick();
        declare_damaged(verdict, verdict.tick, error.what());
        return verdict;
    }
    for (const EarlierFile& entry : earlier_files(file)) {
        const RecordingFile earlier(entry.path);
        const std::optional<std::uint64_t> hash = replay_until(entry.last_tick, earlier, verdict, goes_on);
        if (!hash) {
            verdict.text = fmt::format("it goes on from {}: {}", earlier.name(), verdict.text);
            return verdict;
        }
        if (*hash != entry.last_hash)
            throw InputError("{}: {} holds another match than the file of that name did", file.name(),
                             earlier.name());
    }
    replay_until(stretch.last_tick, file, verdict, goes_on);
    return verdict;
}

/// The verdict on the first stretch that does not match, or else on the last.
Verdict verify_stretches(const RecordingFile& file, std::span<const Stretch> stretches,
                         const ReplayProgress& progress) {
    const Tick total = file.extent().last_tick - stretches.front().first_tick();
    std::atomic<Tick> done = 0;
    std::atomic<std::size_t> deciding = stretches.size() - 1;
    std::mutex mutex;
    Verdict result;
    for_each_on_all_cores(stretches.size(), [&](std::size_t index) {
        if (index > deciding) return;
        Verdict verdict = verify_stretch(file, stretches[index], [&] {
            if (const Tick ticks = done++; progress && ticks % ticks_per_second == 0) {
                const std::lock_guard lock(mutex);
                progress(ticks, total);
            }
            return index <= deciding;
        });
        const std::lock_guard lock(mutex);
        if (index > deciding || (index < deciding && verdict.answer == Answer::matched)) return;
        deciding = index;
        result = std::move(verdict);
    });
    return result;
}

std::string matched_text(const RecordingFile& file, Tick first_tick, const Verdict& verdict) {
    const Extent& extent = file.extent();
    std::string text = fmt::format("matched {} ticks, hash {}", verdict.tick - first_tick,
                                   hash_text(verdict.simulation->hashes().whole()));
    if (extent.first_tick > 0) text += fmt::format("; it starts at tick {}", extent.first_tick);
    if (file.continuation()) text += ", and needs " + describe(*file.continuation());
    if (first_tick > extent.first_tick)
        text +=
            fmt::format("; a coroutine was suspended there, so it was simulated from tick {} on", first_tick);
    if (verdict.inexact_from)
        text += fmt::format("; from tick {} on, all that can be seen agrees but the hashes do not",
                            *verdict.inexact_from);
    if (extent.ending == FileEnding::cut)
        text += "; the file was cut short, and this is its last whole block";
    return text;
}

}  // namespace

Verdict verify_recording(const RecordingFile& file, const ReplayProgress& progress) {
    const Extent& extent = file.extent();
    Verdict verdict;
    if (const auto reason = why_not_simulated(file.provenance())) {
        verdict = {Answer::other_build, *reason};
    } else {
        const std::vector<Stretch> stretches = stretches_of(file);
        verdict = verify_stretches(file, stretches, progress);
        if (verdict.answer != Answer::matched) return verdict;
        verdict.text = matched_text(file, stretches.front().first_tick(), verdict);
    }
    if (extent.ending == FileEnding::damaged) declare_damaged(verdict, extent.last_tick, extent.damage);
    return verdict;
}

}  // namespace rubble
