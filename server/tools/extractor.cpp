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

namespace rubble {
namespace {

struct ExtractedCourse {
    std::vector<TimedCommand> commands;
    std::uint64_t last_hash = 0;
};

void add_course(const RecordingFile& recording, Tick last_tick, ExtractedCourse& course) try {
    for (TickCursor cursor(recording); cursor.next() && cursor.now().view.tick <= last_tick;) {
        const Tick tick = cursor.now().view.tick;
        course.last_hash = cursor.now().hash;
        if (tick == 0) continue;
        if (cursor.inputs().is_partial)
            throw InputError("tick {} has a command that only a later build knows", tick);
        for (const Command& command : cursor.inputs().commands)
            course.commands.push_back({tick - 1, command});
    }
} catch (const InputError& error) {
    throw InputError("{}: {}", recording.name(), error.what());
}

ExtractedCourse course_up_to(const RecordingFile& recording, Tick last_tick) {
    ExtractedCourse course;
    for (const EarlierFile& earlier : earlier_files(recording))
        add_course(RecordingFile(earlier.path), earlier.last_tick, course);
    add_course(recording, last_tick, course);
    return course;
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
                                                    std::optional<Tick> tick, bool overwrite) {
    const Tick last_tick = recording.extent().last_tick;
    if (tick > last_tick)
        throw InputError("{}: it ends at tick {}, before tick {}", recording.name(), last_tick, *tick);
    if (tick && *tick < recording.extent().first_tick)
        throw InputError("{}: it starts at tick {}, after tick {}", recording.name(),
                         recording.extent().first_tick, *tick);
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
    for (const auto& file : files) {
        std::error_code unreachable;
        if (!overwrite && std::filesystem::exists(file, unreachable)) {
            throw InputError("{}: the file exists; choose another name, or pass --overwrite",
                             printable(file.string()));
        }
    }

    const Tick ticks = tick.value_or(last_tick);
    const ExtractedCourse course = course_up_to(recording, ticks);
    ScenarioDraft draft{
        level_path.filename().string(), std::nullopt, setup.settings, setup.seed, ticks, course.commands};
    if (setup.rules) draft.rules_file = rules_file.string();
    std::string text = scenario_text(draft);
    if (recording.provenance().simulation_revision == simulation_revision)
        text += hash_expectation_text(ticks, course.last_hash);
    contents.front() = text_bytes(text);
    write_all(files, contents);
    return files;
}

}  // namespace rubble
