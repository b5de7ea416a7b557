#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "server/host/config/options.h"
#include "server/host/levels/level_files.h"
#include "server/host/log.h"
#include "server/host/play/proxies.h"
#include "server/host/rooms/recordings.h"
#include "server/host/udp/bans.h"

namespace rubble {

struct RoomPlan {
    std::string name;
    Scenario scenario;
    LevelSource source;
};

/// How long an allocation's seats are kept for players on their way, unless an option says.
inline constexpr Duration default_allocation_timeout = std::chrono::seconds(60);

/// All that a server is told, checked.
struct ServerConfig {
    HostPort listen{"", default_port};
    std::optional<HostPort> http;
    std::optional<std::string> admin_token;
    std::optional<HostPort> web;
    /// None if the page has not been built.
    std::optional<std::filesystem::path> web_folder;
    /// With it, the page is exported and nothing is served.
    std::optional<std::filesystem::path> export_folder;
    std::string public_url;
    std::vector<AddressRange> trusted_proxies;
    std::optional<std::uint16_t> agones_port;
    ListenerOptions listener;
    /// Set if the lasting key is new, and must be saved there.
    std::optional<std::filesystem::path> new_key_file;
    std::optional<std::filesystem::path> ban_file;
    BanList::Entries bans;

    /// What a room plays unless it is given a level of its own.
    Scenario default_scenario;
    LevelSource default_source;
    std::vector<RoomPlan> rooms;
    LevelOverrides overrides;
    std::filesystem::path level_folder;
    bool watch = false;
    /// Rooms go on with their recordings, the first with this one unless it is empty.
    std::optional<std::filesystem::path> resume;
    RecordingPolicy recording;
    /// The save of one room. Those of the others go beside it.
    std::optional<std::filesystem::path> save;
    Tick checkpoint_every = default_checkpoint_ticks;
    int bots = 0;
    /// Where reports go. At most one is set.
    std::optional<std::filesystem::path> report_file;
    std::optional<std::string> report_url;

    std::size_t max_rooms = 256;
    std::size_t player_rooms = 0;
    /// A player's room closes after this long without a member.
    Duration empty_room_time = std::chrono::seconds(10);
    unsigned threads = 1;
    Duration drain{};
    std::optional<Duration> exit_when_empty;
    /// If none of its players has come by then, an allocated server exits.
    std::optional<Duration> allocation_timeout;
    std::vector<std::string> warnings;

    /// In any letter case. Null if there is no such room.
    const RoomPlan* plan_of(std::string_view room) const;
};

/// Loads the levels and the secrets, and writes nothing. It adds the scenario's table to `values`. Throws
/// InputError.
ServerConfig load_config(OptionValues& values, const Environment& environment);

/// The address of --http, from the flags, the variables and the scenario.
std::optional<HostPort> http_address(OptionValues& values);

/// What --check prints: JSON with each option's value and origin, and each room's settings. It holds no
/// secret.
std::string config_text(const ServerConfig& config, const OptionValues& values);

/// Throws InputError unless it is 1 to 64 letters, digits, "-" and "_". It becomes part of files' names.
void check_room_name(std::string_view name);

}  // namespace rubble
