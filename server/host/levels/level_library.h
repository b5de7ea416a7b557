#pragma once

#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <string>

#include "server/host/config/config.h"

namespace rubble {

/// The warning for a level that the rules have asked for, and that cannot be played.
std::string ignored_level_text(const std::string& name, const std::exception& error);

/// Loads levels while the server runs, and knows where each that is in use came from. Any thread may use it.
class LevelLibrary {
public:
    explicit LevelLibrary(const ServerConfig& config);

    /// From --level-dir. Throws InputError.
    Scenario load(const std::string& name);
    /// As load_level().
    Scenario load(LevelSource& source);

    /// Nothing for a level that came out of a recording.
    std::optional<LevelSource> source_of(const std::weak_ptr<const Level>& level) const;

private:
    void remember(const Scenario& scenario, const LevelSource& source);

    const ServerConfig& config_;
    mutable std::mutex mutex_;
    std::map<std::weak_ptr<const Level>, LevelSource, std::owner_less<>> sources_;
};

}  // namespace rubble
