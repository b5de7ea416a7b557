#include "server/tools/extractor.h"

#include <list>

#include "common/core/error.h"
#include "common/core/files.h"
#include "common/core/text.h"
#include "common/protocol/setup_codec.h"
#include "common/recording/earlier_files.h"
#include "common/recording/tick_cursor.h"
#include "server/content/scenario_writer.h"
#include "server/content/script_modules.h"
#include "server/recorder/recorder.h"
#include "server/recorder/restore.h"

namespace rubble {
namespace {

struct ExtractedTimeline {
    std::vector<TimedCommand> commands;
    std::uint64_t last_hash = 0;
};

/// Adds the steps from `from` to `last_tick`, as far as this file has them.
void add_steps(const RecordingFile& recording, Tick from, Tick last_tick, ExtractedTimeline& timeline) try {
    TickCursor cursor(recording);
    cursor.seek(from);
    for (bool has_tick = true; has_tick && cursor.now().view.tick <= last_tick; has_tick = cursor.next()) {
        const Tick tick = cursor.now().view.tick;
        timeline.last_hash = cursor.now().hash;
        if (tick == from) continue;
        if (cursor.inputs().is_partial)
            throw InputError("tick {} has a command that only a later build knows", tick);
        for (const Command& command : cursor.inputs().commands)
            timeline.commands.push_back({tick - 1, command});
    }
} catch (const InputError& error) {
    throw InputError("{}: {}", recording.name(), error.what());
}

ExtractedTimeline timeline_between(const RecordingFile& recording, Tick from, Tick last_tick) {
    ExtractedTimeline timeline;
    if (from < recording.extent().first_tick) {
        for (const EarlierFile& earlier : earlier_files(recording))
            add_steps(RecordingFile(earlier.path), from, earlier.last_tick, timeline);
    }
    add_steps(recording, from, last_tick, timeline);
    return timeline;
}

/// The match at `tick`. If a coroutine is suspended there, which no checkpoint holds, it is the match at the
/// file's checkpoint before.
Restored match_to_begin_with(const RecordingFile& recording, Tick tick) {
    Restored restored = restore_match(recording, tick, recording.setup());
    if (!restored.is_exact || restored.simulation.can_checkpoint_exactly()) return restored;
    restored = restore_match(recording, exact_checkpoint_for(recording, tick)->tick(), recording.setup());
    restored.remarks.push_back(
        fmt::format("a coroutine is suspended at tick {}, so it begins earlier", tick));
    return restored;
}

void check_has_tick(const RecordingFile& recording, Tick tick) {
    const Extent& extent = recording.extent();
    if (tick > extent.last_tick)
        throw InputError("{}: it ends at tick {}, before tick {}", recording.name(), extent.last_tick, tick);
    if (tick < extent.first_tick)
        throw InputError("{}: it starts at tick {}, after tick {}", recording.name(), extent.first_tick,
                         tick);
}

/// All of them or none, so that a full disk leaves no scenario without its parts.
void write_all(const std::vector<std::filesystem::path>& paths, const std::vector<Bytes>& contents) {
    std::list<StagedFile> staged;
    for (std::size_t index = 0; index < paths.size(); ++index) {
        std::error_code left_for_staging_to_report;
        if (index > 0)
            std::filesystem::create_directories(paths[index].parent_path(), left_for_staging_to_report);
        staged.emplace_front(paths[index], contents[index]);
    }
    for (StagedFile& file : staged) file.commit();
}

Bytes text_bytes(std::string_view text) {
    return {text.begin(), text.end()};
}

/// It is left as a comment, since any edit to the scenario would fail it.
std::string hash_expectation_text(Tick tick, std::uint64_t hash) {
    return fmt::format(
        "\n# Unedited, this scenario meets:\n# [[at]]\n# tick = {}\n# do = \"expect\"\n"
        "# path = \"hash\"\n# value = \"{}\"\n",
        tick, hash_text(hash));
}

/// Relative to the scenario. Rules can read their own name in errors, so they keep it, in a folder of their
/// own, unless it is not a plain file name: the recording may be a stranger's.
std::filesystem::path rules_file_for(const std::filesystem::path& scenario, const std::string& name) {
    const bool is_plain = lower_case(name).ends_with(".lua") && !name.starts_with('.') &&
                          name.find_first_of("/\\") == std::string::npos && printable(name) == name;
    return std::filesystem::path(scenario.stem().string() + "-rules") / (is_plain ? name : "rules.lua");
}

std::filesystem::path module_file_for(const RecordingFile& recording, const std::string& name) {
    const std::optional<std::filesystem::path> file = module_file(name);
    if (!file)
        throw InputError("{}: its module \"{}\" has no name for a file", recording.name(), printable(name));
    return *file;
}

}  // namespace

std::vector<std::filesystem::path> extract_scenario(const RecordingFile& recording,
                                                    const std::filesystem::path& scenario,
                                                    std::optional<Tick> tick, bool overwrite,
                                                    std::optional<Tick> from) {
    const Tick ticks = tick.value_or(recording.extent().last_tick);
    check_has_tick(recording, ticks);
    if (from) check_has_tick(recording, *from);
    if (from > ticks) throw InputError("--from {} comes after --tick {}", *from, ticks);
    if (lower_case(scenario.extension().string()) != ".toml") {
        throw InputError("{}: a scenario's name must end in .toml", printable(scenario.string()));
    }
    const MatchSetup& setup = recording.setup();
    const auto level_path = std::filesystem::path(scenario).replace_extension(level_file_extension);
    const auto rules_file = rules_file_for(scenario, setup.rules ? setup.rules->name : "");
    const auto rules_path = scenario.parent_path() / rules_file;
    std::vector files{scenario, level_path};
    std::vector<Bytes> contents{{}, encode_level(*setup.level)};
    if (setup.rules) {
        files.push_back(rules_path);
        contents.push_back(text_bytes(setup.rules->source));
        for (const auto& [name, source] : setup.rules->modules) {
            files.push_back(rules_path.parent_path() / module_file_for(recording, name));
            contents.push_back(text_bytes(source));
        }
    }
    const auto checkpoint_path = std::filesystem::path(scenario).replace_extension(".rubble-checkpoint");
    const bool has_checkpoint = from > Tick{0} || recording.label().needs_checkpoint;
    if (has_checkpoint) files.push_back(checkpoint_path);
    for (const auto& file : files) {
        std::error_code unreachable;
        if (!overwrite && std::filesystem::exists(file, unreachable)) {
            throw InputError("{}: the file exists; choose another name, or pass --overwrite",
                             printable(file.string()));
        }
    }

    Tick first_tick = 0;
    bool is_exact = is_own_build(recording.provenance());
    std::string text;
    if (has_checkpoint) {
        const Restored start = match_to_begin_with(recording, from.value_or(recording.extent().first_tick));
        contents.push_back(checkpoint_file(start.simulation));
        first_tick = start.simulation.tick();
        is_exact = start.is_exact;
        text = fmt::format("# It begins at tick {}.\n", first_tick);
        for (const std::string& remark : start.remarks) text += "# " + remark + "\n";
    }
    const ExtractedTimeline timeline = timeline_between(recording, first_tick, ticks);
    ScenarioDraft draft{
        level_path.filename().string(), std::nullopt, setup.settings, setup.seed, ticks, timeline.commands};
    if (setup.rules) draft.rules_file = rules_file.string();
    if (has_checkpoint) draft.checkpoint_file = checkpoint_path.filename().string();
    text += scenario_text(draft);
    if (is_exact) text += hash_expectation_text(ticks, timeline.last_hash);
    contents.front() = text_bytes(text);
    write_all(files, contents);
    return files;
}

}  // namespace rubble
