#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "server/host/config/config.h"
#include "server/room/room.h"

namespace rubble {

/// A room that the admin API or a player has opened, and that must be opened again after a restart.
struct OpenedRoom {
    std::string name;
    /// As it was asked for. Empty for the server's own level.
    std::string level;
    bool is_by_player = false;
};

/// Which file keeps which room under `--save STEM.rubble`. One room has that file, and each of the others
/// has STEM.ROOM.rubble. Every save holds the name of its room, so the files need no list beside them, and
/// the order of the rooms on the command line does not matter after the first start.
class SaveFiles {
public:
    explicit SaveFiles(const ServerConfig& config);

    /// Nothing without --save.
    std::optional<std::filesystem::path> path_for(const std::string& room) const;

    /// Writes into a room's save what this class needs at the next start. `opened_with` is the level of a
    /// room that is not of the command line.
    void label(Room& room, const std::string& name, const std::optional<std::string>& opened_with,
               bool is_by_player) const;

    /// The rooms that were open when the last server ended. A file that cannot be read is logged.
    std::vector<OpenedRoom> opened_rooms() const;

    /// Renames the save of a room that has closed, so that the next of its name begins a new match. A failure
    /// is logged.
    void set_aside(const std::string& room) const;

    /// For a player's room that has closed, since strangers could else fill the disk. A failure is logged.
    void remove(const std::string& room) const;

private:
    std::filesystem::path own_path(const std::string& room) const;

    const ServerConfig& config_;
    /// The room that has STEM.rubble, in lower case. Empty if none does.
    std::string owner_;
};

}  // namespace rubble
