#include "server/tools/verifier.h"

#include <fmt/format.h>

#include "common/core/error.h"
#include "common/core/text.h"
#include "common/recording/recording_encoder.h"
#include "common/recording/tick_cursor.h"
#include "server/tools/difference.h"

namespace rubble {
namespace {

std::optional<std::string> why_foreign(const Provenance& theirs) {
    const Provenance ours = own_provenance();
    const std::string maker = printable(theirs.build);
    if (theirs.simulation_revision != ours.simulation_revision) {
        return fmt::format("made by simulation revision {} ({}), and this build has revision {}",
                           theirs.simulation_revision, maker, ours.simulation_revision);
    }
    if (theirs.physics_fingerprint != ours.physics_fingerprint) {
        return fmt::format(
            "made with physics fingerprint {} ({}), and this build has {}: its Box2D rounds differently",
            hash_text(theirs.physics_fingerprint), maker, hash_text(ours.physics_fingerprint));
    }
    return std::nullopt;
}

/// Simulates a recording again beside a cursor on it. Throws InputError where the file makes no sense.
class Replay {
public:
    Replay(const RecordingFile& file, Simulation& simulation) : cursor_(file), simulation_(simulation) {}

    bool advance() {
        if (!cursor_.next()) return false;
        if (cursor_.now().view.tick > 0) simulation_.step(cursor_.inputs().commands);
        return true;
    }

    /// Sets the verdict if the present tick differs.
    bool diverges(Verdict& verdict) {
        const ViewTick& recorded = cursor_.now();
        const bool hashes_agree = recorded.hash == simulation_.hashes().whole() && subsystems().empty();
        const auto difference = first_difference(
            simulation_.setup(), {recorded.view, recorded.edits, recorded.events},
            {simulation_.view(), simulation_.edits(), recorded_events(simulation_.events())});
        if (hashes_agree && !difference) return false;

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

    TickCursor cursor_;
    Simulation& simulation_;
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

}  // namespace

Verdict verify_recording(const RecordingFile& file, const ReplayProgress& progress) {
    const Extent& extent = file.extent();
    Verdict verdict;
    if (const auto reason = why_foreign(file.provenance())) {
        verdict.answer = Answer::other_build;
        verdict.text = *reason;
    } else {
        Replay replay(file, verdict.simulation.emplace(simulation_for(file)));
        try {
            while (replay.advance()) {
                if (replay.diverges(verdict)) return verdict;
                verdict.tick = verdict.simulation->tick();
                if (progress && verdict.tick % ticks_per_second == 0)
                    progress(verdict.tick, extent.last_tick);
            }
        } catch (const InputError& error) {
            declare_damaged(verdict, verdict.tick, error.what());
            return verdict;
        }
        verdict.text = fmt::format("matched {} ticks, hash {}", verdict.tick,
                                   hash_text(verdict.simulation->hashes().whole()));
        if (extent.ending == FileEnding::cut)
            verdict.text += "; the file was cut short, and this is its last whole block";
    }
    if (extent.ending == FileEnding::damaged) declare_damaged(verdict, extent.last_tick, extent.damage);
    return verdict;
}

}  // namespace rubble
