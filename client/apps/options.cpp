#include "client/apps/options.h"

#include <cmath>
#include <regex>

#include <CLI/CLI.hpp>

#include "client/io/replay_player.h"
#include "client/present/camera.h"
#include "common/core/error.h"
#include "common/core/text.h"
#include "common/world/arguments.h"
#include "common/world/limits.h"

namespace rubble {
namespace {

constexpr int least_picture_side_px = 64;
constexpr int greatest_picture_side_px = 8192;
constexpr int max_bots = 512;
constexpr double max_seconds = 1e7;
const std::string server_group = "With a server";
const std::string recording_group = "With a recording";

/// Unlike CLI::Range, it refuses "nan".
CLI::Validator between(double least, double most) {
    return {[=](const std::string& text) {
                const double value = std::strtod(text.c_str(), nullptr);
                return value >= least && value <= most
                           ? ""
                           : fmt::format("{} is not from {} to {}", text, least, most);
            },
            ""};
}

Pixel parse_size(const std::string& text) {
    std::smatch match;
    if (std::regex_match(text, match, std::regex(R"((\d{1,5})[xX](\d{1,5}))"))) {
        const Pixel size{std::stoi(match[1]), std::stoi(match[2])};
        if (std::min(size.x, size.y) >= least_picture_side_px &&
            std::max(size.x, size.y) <= greatest_picture_side_px) {
            return size;
        }
    }
    throw InputError("\"{}\" is not WIDTHxHEIGHT with each from {} to {}", printable(text),
                     least_picture_side_px, greatest_picture_side_px);
}

TypedCommand parse_command(const std::string& text) try {
    const std::size_t equals = text.find('=');
    const std::string name = text.substr(0, equals);
    check_command_name(name);
    return {name, canonical_arguments(equals == std::string::npos ? "" : text.substr(equals + 1))};
} catch (const InputError& error) {
    throw InputError("--command {}: {}", printable(cut_to(text, 60)), error.what());
}

template <typename Parse>
CLI::Option* add_parsed(CLI::App& app, const std::string& flag, const std::string& value,
                        const std::string& help, Parse parse) {
    const auto named = [=](const std::string& text) {
        try {
            parse(text);
        } catch (const InputError& error) {
            throw InputError("{}: {}", flag, error.what());
        }
    };
    return app.add_option_function<std::string>(flag, named, help)->type_name(value);
}

void add_picture_options(CLI::App& app, ClientCommand& command) {
    app.add_flag("--headless", command.headless, "Open no window");
    app.add_option("--seconds", command.seconds, "Stop after this much of the match")
        ->type_name("N")
        ->check(between(0, max_seconds));
    app.add_option("--screenshot", command.screenshot, "Save the last picture")->type_name("FILE.png");
    app.add_flag("--json", command.json, "Print the last state");
    add_parsed(app, "--size", "WxH", "The size of the window or picture (1280x720)",
               [&](const std::string& text) { command.size = parse_size(text); });
    app.add_option("--zoom", command.zoom, "Screen pixels to one of the level's")
        ->type_name("FACTOR")
        ->check(between(least_zoom, greatest_zoom));
    app.add_option("--follow", command.follow, "Keep the camera on this player")->type_name("NAME");
    app.add_flag("--touch", command.touch, "Lay the display out as on a phone; the mouse is a finger");
    app.add_flag("--colliders", command.colliders, "Outline what collides");
    app.add_flag("--bare", command.bare,
                 "Save the whole level at 1:1, on a transparent ground with no overlay");
}

void add_server_options(CLI::App& app, ClientCommand& command) {
    ClientOptions& client = command.live.client;
    app.option_defaults()->group(server_group);
    app.add_option("--name", client.name, "Your name")->type_name("NAME");
    app.add_option("--team", client.team, "The team to join, in place of the smallest")
        ->type_name("N")
        ->check(between(1, max_teams));
    app.add_option("--room", client.connect.room, "The room to join")->type_name("NAME");
    CLI::Option* spectate = app.add_flag("--spectate", client.spectate, "Watch without playing");
    app.add_flag_callback(
           "--bot", [&] { command.bots = 1; }, "Let a bot play")
        ->excludes(spectate);
    CLI::Option* bots = app.add_option("--bots", command.bots, "Run this many headless bots")
                            ->type_name("N")
                            ->check(between(1, max_bots))
                            ->excludes(spectate, "--screenshot");
    app.add_option("--rejoin", command.rejoin_s, "Each of --bots leaves and joins anew after about this long")
        ->type_name("SECONDS")
        ->check(between(0.1, max_seconds))
        ->needs(bots);
    const auto add_command = [&](const std::string& text) {
        command.commands.push_back(parse_command(text));
    };
    app.add_option_function<std::string>("--command", add_command,
                                         "Send the rules a command once joined; may be repeated")
        ->type_name("NAME[=JSON]")
        ->trigger_on_parse()
        ->excludes(spectate);
    app.add_option("--seed", command.seed, "Fixes the bots' choices")->type_name("N");
    add_parsed(app, "--password-file", "FILE", "Holds the server's password",
               [&](const std::string& path) { client.connect.password = read_secret_file(path); });
    add_parsed(app, "--token-file", "FILE", "Holds a join token",
               [&](const std::string& path) { client.connect.token = read_secret_file(path); });
    app.add_option("--identity", command.identity,
                   "Holds the key by which servers know you; made if it is missing")
        ->type_name("FILE")
        ->excludes(bots);
    add_parsed(app, "--server-key", "HEX", "Speak only to the server that has this public key",
               [&](const std::string& text) { client.connect.pinned_key = parse_key(text); });
    add_parsed(app, "--link", "CONDITIONS",
               fmt::format("Simulate a bad network: {}", network_conditions_help),
               [&](const std::string& text) { command.live.link = parse_network_conditions(text); });
    app.add_flag("--status", command.status, "Print the server's status as JSON, without joining");
}

void add_recording_options(CLI::App& app, ClientCommand& command) {
    app.option_defaults()->group(recording_group);
    app.add_option("--tick", command.tick, "Start at this tick")->type_name("N");
    app.add_option("--speed", command.speed, "Play this many times as fast")
        ->type_name("FACTOR")
        ->check(between(least_playback_speed, greatest_playback_speed));
    CLI::Option* video = app.add_option("--export", command.export_path,
                                        "Write a video or GIF through ffmpeg, or PNGs into a folder")
                             ->type_name("FILE.mp4|FILE.gif|FOLDER");
    app.add_option("--fps", command.frames_per_s, "Frames a second for --export (30)")
        ->type_name("N")
        ->check(between(1, 240))
        ->needs(video);
}

bool names_a_file(const std::string& target) {
    std::error_code ignored;
    return lower_case(target).ends_with(".rubble") || target.find('/') != std::string::npos ||
           std::filesystem::is_regular_file(target, ignored);
}

/// A match's picture cannot be taken again, so a path that cannot be written is refused before it starts.
void check_output(std::string_view flag, const std::filesystem::path& path, const ClientCommand& command) {
    if (path.empty()) return;
    std::error_code ignored;
    const std::filesystem::path folder = path.has_parent_path() ? path.parent_path() : ".";
    if (path.has_extension() && !std::filesystem::is_directory(folder, ignored)) {
        throw InputError("{}: there is no folder {}", flag, printable(folder.string()));
    }
    if (std::filesystem::equivalent(path, command.recording, ignored)) {
        throw InputError("{}: {} is the recording itself", flag, printable(path.string()));
    }
}

void check_combination(const CLI::App& app, const ClientCommand& command) {
    const bool online = command.recording.empty();
    for (const CLI::Option* option : app.get_options()) {
        if (option->count() > 0 && option->get_group() == (online ? recording_group : server_group)) {
            throw InputError("{} needs {}", option->get_name(),
                             online ? "a recording" : "a server's address");
        }
    }
    if (command.bare && command.screenshot.empty() && command.export_path.empty()) {
        throw InputError("--bare needs --screenshot or --export");
    }
    check_output("--screenshot", command.screenshot, command);
    check_output("--export", command.export_path, command);
}

}  // namespace

std::optional<ClientCommand> parse_client_command(int argc, const char* const* argv) {
    ClientCommand command;
    std::string target;
    CLI::App app("Plays on a Rubble server, or shows a recording. In the window, F1 lists the keys.",
                 "rubble-client");
    app.set_version_flag("--version", "rubble-client " RUBBLE_VERSION);
    app.add_option("TARGET", target, "A server's HOST:PORT, or a recording")->type_name("")->required();
    add_picture_options(app, command);
    add_server_options(app, command);
    add_recording_options(app, command);
    try {
        app.parse(argc, argv);
    } catch (const CLI::Success& answer) {
        app.exit(answer);
        return std::nullopt;
    } catch (const CLI::ParseError& error) {
        throw InputError("{} (see --help)", printable(error.what()));
    }
    if (target.empty()) throw InputError("give a server's HOST:PORT, or a recording");
    if (names_a_file(target)) command.recording = target;
    command.live.address = target;
    check_combination(app, command);
    command.crowd = app.count("--bots") > 0;
    command.headless = command.headless || command.crowd || !command.export_path.empty() ||
                       (command.bare && !command.recording.empty());
    return command;
}

}  // namespace rubble
