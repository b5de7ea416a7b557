#pragma once

#include "server/content/level/level_draft.h"
#include "server/content/scenario.h"
#include "server/content/toml/scenario_files.h"
#include "server/content/toml/toml_document.h"

// The parts of a scenario that are read once its files have been merged.
namespace rubble {

/// Adds the `[[object]]` entries of the scenario at `path` to a level, in front of all else.
void add_scenario_objects(const toml::array& entries, const std::filesystem::path& path, SourceFiles& files,
                          LevelDraft& draft);

/// Adds [sprites.*] and [display], which only clients use, to a level.
void add_game_art(const ScenarioFiles& files, const Settings& settings, SourceFiles& source,
                  LevelDraft& draft);

/// Reads the `[[at]]` entries, and those of an array `at = [...]`, into a scenario that has its settings and
/// ticks.
void read_timeline(const ScenarioFiles& files, Scenario& scenario);

/// The canonical JSON of an entry's `args`: a table, or JSON in quotes.
std::string read_arguments(const toml::node& args, const Origin& place);

/// [game], [hud], [controls.*], [sounds.*], [effects.*] and [pictures.*], and the pictures that the rules
/// name.
void add_presentation(const ScenarioFiles& files, const std::optional<Script>& rules, SourceFiles& source,
                      LevelDraft& draft);

}  // namespace rubble
