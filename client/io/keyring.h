#pragma once

#include <filesystem>
#include <memory>
#include <string>

#include "common/net/keys.h"

// The keys that a player keeps on disk, so that servers know them again.
//
// One key would do for one client, but a second client with the same key takes the first one's place. So a
// folder holds numbered keys, and a running client locks the one that it uses. It prefers the key that last
// went with its name, so that two players on one machine get their own keys in whichever order they start.
// Otherwise it takes the first that is free, so that a player who changes their name keeps their account.
namespace rubble {

struct KeptKey {
    Key key{};
    /// No other client takes the key while this lives. The system lets go of it if the process dies.
    std::shared_ptr<void> lock;
};

/// Makes the file if it is missing or empty. Throws InputError, and never replaces a file that holds
/// anything.
Key read_or_make_key(const std::filesystem::path& file);

/// Makes the folder, and a key, as needed. Throws InputError.
KeptKey take_kept_key(const std::filesystem::path& folder, const std::string& name);

/// Rubble's folder under $XDG_STATE_HOME, or under ~/.local/state, or on Windows under %LOCALAPPDATA%. Throws
/// InputError if the environment names none.
std::filesystem::path state_folder();

}  // namespace rubble
