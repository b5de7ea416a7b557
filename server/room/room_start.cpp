#include "server/room/room_start.h"

#include <random>
#include <utility>

#include "common/core/text.h"
#include "server/recorder/restore.h"

namespace rubble {
namespace {

namespace fs = std::filesystem;

/// A file that is locked and open.
struct Source {
    explicit Source(const fs::path& path) : lock(path, OutputFile::Opening::keep), file(path) {}

    bool is_damaged() const { return file.extent().ending == FileEnding::damaged; }
    /// Sound blocks follow the damage, so no crash has caused it, and ticks that were on the disk are lost.
    bool is_damaged_within() const {
        return is_damaged() && file.sections().has_section_after(file.extent().scanned_bytes);
    }
    ResumedFile for_appending() {
        return {std::move(lock), file.extent().sound_bytes, file.checkpoints().back().tick()};
    }

    OutputFile lock;
    RecordingFile file;
};

class RoomStarter {
public:
    RoomStarter(Scenario scenario, const RoomOptions& options, Journal& journal)
        : scenario_(std::move(scenario)), options_(options), resuming_(options.resuming), journal_(journal) {}

    RoomStart start() {
        std::optional<OutputFile> empty_save;
        if (std::error_code error; options_.save && fs::exists(*options_.save, error)) {
            if (fs::file_size(*options_.save, error) != 0) return from_save();
            empty_save.emplace(*options_.save, OutputFile::Opening::keep);
        }
        std::optional<RoomStart> start = from_recordings();
        if (!start) {
            if (options_.save || resuming_.is_asked_for)
                journal_.note("there is no match to resume, so a new one begins");
            start.emplace(new_match());
        }
        if (empty_save) start->outdated_save.emplace(std::move(*empty_save));
        return std::move(*start);
    }

private:
    RoomStart from_save() {
        Source source(*options_.save);
        const RecordingFile& file = source.file;
        if (source.is_damaged_within()) {
            throw InputError(
                "{}: damaged after tick {}: {}. Put back a backup; or, to go on from that tick, keep a copy "
                "and "
                "cut the file to {} bytes",
                file.name(), file.extent().last_tick, file.extent().damage, file.extent().sound_bytes);
        }
        RoomStart start = from_file(source);
        const bool is_ordinary = start.was_resumed && file.label().is_save && !source.is_damaged() &&
                                 !is_salvaged_ && is_own_build(file.provenance());
        if (!is_ordinary)
            journal_.note(fmt::format("the old save is kept as {}", keep_copy(file.path()).string()));
        if (is_ordinary && is_exact_) {
            start.save.emplace(source.for_appending());
        } else {
            start.outdated_save.emplace(std::move(source.lock));
        }
        return start;
    }

    std::optional<RoomStart> from_recordings() {
        const std::uint64_t series_id = series_of_first_recording();
        bool is_latest = true;
        for (const fs::path& path : resuming_.recordings) {
            try {
                if (series_id != 0 && is_of_other_series(path, series_id)) continue;
                Source source(path);
                RoomStart start = from_file(source);
                // Ticks that were on the disk will be played again, and their reports must not share ids.
                if (!is_latest || source.is_damaged_within()) start.label.match_id = random_file_id();
                if (is_latest && start.was_resumed && is_exact_ && !source.is_damaged() &&
                    !source.file.label().is_save)
                    start.recording.emplace(source.for_appending());
                return start;
            } catch (const EmptyRecordingError& error) {
                journal_.note(error.what(), true);
                if (std::error_code ignored; path == resuming_.first_recording) fs::remove(path, ignored);
            } catch (const InputError& error) {
                if (!options_.recording.file_per_round || resuming_.is_named) throw;
                journal_.note(error.what(), true);
                is_latest = false;
            }
        }
        return std::nullopt;
    }

    /// 0 if there is none, or it does not tell.
    std::uint64_t series_of_first_recording() const try {
        return resuming_.first_recording ? label_of(*resuming_.first_recording).series_id : 0;
    } catch (const InputError&) {
        return 0;
    }

    static bool is_of_other_series(const fs::path& path, std::uint64_t series_id) try {
        return label_of(path).series_id != series_id;
    } catch (const InputError&) {
        // Opening it will tell what is wrong.
        return false;
    }

    RoomStart new_match() {
        Restored begun = begin_scenario(scenario_);
        for (const std::string& remark : begun.remarks) journal_.note(remark);
        return {std::move(begun.simulation),
                scenario_.ticks,
                std::move(scenario_.commands),
                {random_file_id(), random_file_id(), false, scenario_.checkpoint.has_value()},
                {{level_note::own, scenario_.setup.level->name}}};
    }

    /// The file's match, or a new one if that was on another level.
    RoomStart from_file(const Source& source) {
        const RecordingFile& file = source.file;
        Notes notes = notes_of(file);
        const Scenario wanted = scenario_for(file, notes);
        const Tick tick = file.extent().last_tick;
        if (const auto difference = how_level_differs(*file.setup().level, *wanted.setup.level)) {
            RoomStart start = after_other_level(file, std::move(notes));
            journal_.note(
                fmt::format("{}: its match is on {}, and {} is another level ({}), so a new match begins",
                            file.name(), file.setup().level->name, wanted.setup.level->name, *difference),
                true);
            return start;
        }
        Restored restored = restore_match(file, tick, wanted.setup, resuming_.progress);
        is_exact_ = restored.is_exact;
        is_salvaged_ = restored.is_salvaged;
        journal_.note(fmt::format("resuming {} at tick {}", file.name(), tick));
        tell_of_losses(source);
        for (const std::string& remark : restored.remarks) journal_.note(remark, is_salvaged_);
        FileLabel label = file.label();
        if (label.match_id == 0) label = {random_file_id(), random_file_id()};
        label.is_save = false;
        label.needs_checkpoint = true;
        return {std::move(restored.simulation), wanted.ticks, wanted.commands, label, std::move(notes), true};
    }

    static Notes notes_of(const RecordingFile& file) try {
        return file.notes();
    } catch (const InputError& error) {
        throw InputError("{}: {}", file.name(), error.what());
    }

    /// What the file's match should be played under now.
    Scenario scenario_for(const RecordingFile& file, Notes& notes) const {
        const auto as_saved = [&] { return Scenario{.setup = file.setup(), .ticks = scenario_.ticks}; };
        if (resuming_.keeps_setup) return as_saved();
        const std::string& own_name = scenario_.setup.level->name;
        if (std::exchange(notes[level_note::own], own_name) != own_name) notes.erase(level_note::present);
        if (!notes.contains(level_note::present)) return scenario_;
        const std::string& name = notes.at(level_note::present);
        try {
            if (resuming_.load_level) return resuming_.load_level(name);
        } catch (const InputError& error) {
            journal_.note(fmt::format("the level {} goes on as it was saved: {}", name, error.what()), true);
        }
        return as_saved();
    }

    /// A new match, with what outlives a change of level: `rubble.state`, and the notes.
    RoomStart after_other_level(const RecordingFile& file, Notes notes) {
        Bytes state;
        if (!file.checkpoints().empty() && !scenario_.checkpoint)
            state = restore_match(file, file.extent().last_tick, file.setup(), resuming_.progress)
                        .simulation.rules_state();
        RoomStart start = new_match();
        if (!state.empty()) {
            start.simulation.inherit_rules_state(state);
            start.label.needs_checkpoint = true;
        }
        for (const char* key : {level_note::present, level_note::next, level_note::next_round})
            notes.erase(key);
        start.notes.merge(notes);
        if (file.label().series_id != 0) start.label.series_id = file.label().series_id;
        return start;
    }

    void tell_of_losses(const Source& source) {
        const Extent& extent = source.file.extent();
        const std::uint64_t read_bytes =
            extent.ending == FileEnding::whole ? extent.scanned_bytes : extent.sound_bytes;
        const auto warn = [&](const std::string& text) {
            journal_.note(source.file.name() + ": " + text, true);
        };
        if (source.is_damaged_within()) {
            warn(fmt::format("damaged after tick {}: {}; the match goes on from there, in another file",
                             extent.last_tick, extent.damage));
        } else if (read_bytes < source.file.sections().size()) {
            warn("its last block is torn or padded with zeros, so the match goes on from the block before");
        }
        if (extent.unwritten_ticks > 0) {
            warn(fmt::format("writing had failed, and at least {} ticks ({:.1f} s) after tick {} are lost",
                             extent.unwritten_ticks, extent.unwritten_ticks * tick_seconds,
                             extent.last_tick));
        }
    }

    Scenario scenario_;
    const RoomOptions& options_;
    const RoomResuming& resuming_;
    Journal& journal_;
    /// Of the match that from_file() has resumed.
    bool is_exact_ = false;
    bool is_salvaged_ = false;
};

}  // namespace

RoomStart start_room(Scenario scenario, const RoomOptions& options, Journal& journal) {
    return RoomStarter(std::move(scenario), options, journal).start();
}

std::uint64_t random_file_id() {
    std::random_device device;
    return std::uniform_int_distribution<std::uint64_t>(1)(device);
}

}  // namespace rubble
