#include "server/tools/verifier.h"

#include <fmt/format.h>

#include "common/core/error.h"
#include "common/core/text.h"
#include "common/recording/earlier_files.h"
#include "common/recording/recording_encoder.h"
#include "common/recording/tick_cursor.h"
#include "server/tools/difference.h"

namespace rubble {
namespace {

bool is_older(const Provenance& theirs) {
    return theirs.simulation_revision < simulation_revision;
}

std::string name_revisions(const Provenance& theirs) {
    return fmt::format("made by simulation revision {} ({}), and this build has revision {}",
                       theirs.simulation_revision, printable(theirs.build), simulation_revision);
}

std::optional<std::string> why_foreign(const Provenance& theirs) {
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

    bool advance() {
        if (!cursor_.next()) return false;
        met_unknown_command_ = met_unknown_command_ || cursor_.inputs().is_partial;
        if (cursor_.now().view.tick > 0) simulation_.step(cursor_.inputs().commands);
        return true;
    }

    /// Sets the verdict if the present tick differs.
    bool diverges(Verdict& verdict) {
        const ViewTick& recorded = cursor_.now();
        const bool hashes_agree = recorded.hash == simulation_.hashes().whole() && subsystems().empty();
        const Tables& tables = cursor_.tables();
        const auto difference =
            first_difference(simulation_.setup(), {recorded.view, recorded.edits, recorded.events},
                             {tables.layout.restrict(simulation_.view()), simulation_.edits(),
                              tables.restrict(recorded_events(simulation_.events()))});
        verdict.recorded_hash = recorded.hash;
        if (hashes_agree && !difference) return false;
        if (!difference && is_older(file_.provenance())) {
            verdict.inexact_from = verdict.inexact_from.value_or(simulation_.tick());
            return false;
        }

        verdict.answer = Answer::diverged;
        verdict.tick = simulation_.tick();
        const std::vector<std::string_view> names =
            hashes_agree ? std::vector<std::string_view>{"view"} : culprits();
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
    std::vector<std::string_view> culprits() {
        std::vector<std::string_view> names = subsystems();
        while (names.empty() && cursor_.inputs().known_bits != UINT64_MAX && advance()) names = subsystems();
        if (names.empty()) names.emplace_back("view");
        return names;
    }

    const RecordingFile& file_;
    TickCursor cursor_;
    Simulation& simulation_;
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

/// Takes the verdict's simulation through a file, up to a tick. Returns false, and says why, if it does not
/// match.
bool replay_until(Tick last_tick, const RecordingFile& file, Verdict& verdict,
                  const std::function<void(Tick)>& progress) {
    if (!verdict.simulation) verdict.simulation.emplace(simulation_for(file));
    Simulation& simulation = *verdict.simulation;
    while (simulation.tick() + 1 < file.extent().first_tick) {
        simulation.step();
        progress(simulation.tick());
    }
    Replay replay(file, simulation);
    try {
        while (replay.advance()) {
            if (replay.diverges(verdict)) return false;
            verdict.tick = simulation.tick();
            progress(verdict.tick);
            if (verdict.tick == last_tick) break;
        }
    } catch (const InputError& error) {
        declare_damaged(verdict, verdict.tick, error.what());
        return false;
    }
    return true;
}

/// Goes through the files that come before `file`, as far as the verdict has not been through them.
bool replay_past(const RecordingFile& file, Verdict& verdict, const std::function<void(Tick)>& progress) {
    bool has_head_start = false;
    const std::vector<EarlierFile> past = earlier_files(file, [&](const Continuation& link) {
        has_head_start = verdict.answer == Answer::matched && verdict.simulation &&
                         verdict.tick == link.previous_tick && verdict.recorded_hash == link.previous_hash;
        return has_head_start;
    });
    if (!has_head_start) verdict = {};
    for (const EarlierFile& entry : past) {
        const RecordingFile earlier(entry.path);
        if (!replay_until(entry.last_tick, earlier, verdict, progress)) {
            verdict.text = fmt::format("it goes on from {}: {}", earlier.name(), verdict.text);
            return false;
        }
        if (verdict.recorded_hash != entry.last_hash)
            throw InputError("{}: {} holds another match than the file of that name did", file.name(),
                             earlier.name());
    }
    return true;
}

std::string matched_text(const RecordingFile& file, const Verdict& verdict) {
    const Extent& extent = file.extent();
    std::string text = fmt::format("matched {} ticks, hash {}", verdict.tick,
                                   hash_text(verdict.simulation->hashes().whole()));
    if (file.continuation())
        text += fmt::format("; it starts at tick {}, and needs {}", extent.first_tick,
                            describe(file.continuation()->earlier));
    if (verdict.inexact_from)
        text += fmt::format("; from tick {} on, all that can be seen agrees but the hashes do not",
                            *verdict.inexact_from);
    if (extent.ending == FileEnding::cut)
        text += "; the file was cut short, and this is its last whole block";
    return text;
}

}  // namespace

Verdict verify_recording(const RecordingFile& file, const ReplayProgress& progress, Verdict head_start) {
    const Extent& extent = file.extent();
    const auto report = [&](Tick done) {
        if (progress && done % ticks_per_second == 0) progress(done, extent.last_tick);
    };
    Verdict verdict = std::move(head_start);
    if (const auto reason = why_foreign(file.provenance())) {
        verdict = {Answer::other_build, *reason};
    } else {
        if (!replay_past(file, verdict, report) || !replay_until(extent.last_tick, file, verdict, report))
            return verdict;
        verdict.text = matched_text(file, verdict);
    }
    if (extent.ending == FileEnding::damaged) declare_damaged(verdict, extent.last_tick, extent.damage);
    return verdict;
}

}  // namespace rubble
