#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "client/io/live_match.h"
#include "client/present/conversation.h"

namespace rubble {

/// What rubble-client's command line asks for, checked.
struct ClientCommand {
    /// Empty when the target is a server.
    std::filesystem::path recording;
    LiveOptions live;
    /// The file of the key to use, in place of the usual one.
    std::filesystem::path identity;
    bool status = false;
    /// Each player sends these once it has joined.
    std::vector<TypedCommand> commands;

    /// 0 leaves the controls to the player.
    int bots = 0;
    /// They were asked for with --bots.
    bool crowd = false;
    std::optional<std::uint64_t> seed;
    std::optional<double> rejoin_s;

    std::optional<Tick> tick;
    double speed = 1;
    std::filesystem::path export_path;
    int frames_per_s = 30;

    bool headless = false;
    std::optional<double> seconds;
    Pixel size{1280, 720};
    std::optional<float> zoom;
    std::string follow;
    /// A phone's layout.
    bool touch = false;
    bool colliders = false;
    bool bare = false;
    std::filesystem::path screenshot;
    bool json = false;
};

/// Nothing once --help or --version has been answered. Throws InputError.
std::optional<ClientCommand> parse_client_command(int argc, const char* const* argv);

}  // namespace rubble
