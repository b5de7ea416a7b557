#pragma once

#include <map>
#include <memory>

#include "server/content/source/source_files.h"
#include "server/content/toml/toml_document.h"

namespace rubble {

/// One TOML file's top level: the plain values, and the sections by their names in lower case.
class ScenarioFile {
public:
    ScenarioFile(std::filesystem::path location, Bytes bytes);
    ScenarioFile(const ScenarioFile&) = delete;
    ScenarioFile& operator=(const ScenarioFile&) = delete;

    /// All three are empty if the file lacks the section. `structured` is as for attributes_of().
    Attributes table(const std::string& name, std::span<const std::string_view> structured = {}) const {
        return attributes_of(section(name), place_of(name), 0, structured);
    }
    std::vector<TomlMember> members(const std::string& name) const {
        return members_of(section(name), place_of(name));
    }
    const toml::array& entries(const std::string& name) const;

    std::span<const TomlPiece> timeline() const { return text_.timeline; }
    /// For each file that it includes, an `include` with that file's name.
    std::vector<Attributes> includes() const;

    const std::filesystem::path path;
    /// Each section has an empty value here.
    Attributes values;

private:
    const toml::node& section(const std::string& name) const;
    Origin place_of(const std::string& name) const;

    Bytes bytes_;
    SplitScenario text_;
    toml::table root_;
    std::map<std::string, const toml::node*> sections_;
};

/// A scenario and all that it includes, each once, in the order in which they apply: later ones win.
class ScenarioFiles {
public:
    ScenarioFiles(const std::filesystem::path& path, SourceFiles& source);

    const std::vector<std::unique_ptr<const ScenarioFile>>& all() const { return files_; }
    const ScenarioFile& top() const { return *files_.back(); }
    /// Null if none has this key or section.
    const ScenarioFile* last_with(std::string_view key) const;
    /// A section's keys from all of them.
    Attributes table(const std::string& name) const;

private:
    void read(const std::filesystem::path& path, Bytes bytes, SourceFiles& source);

    std::vector<std::unique_ptr<const ScenarioFile>> files_;
    /// Whether each is done, or still reading what it includes.
    std::map<std::filesystem::path, bool> is_done_;
};

}  // namespace rubble
