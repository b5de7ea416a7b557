#include "server/host/config/config.h"

#include <algorithm>
#include <cmath>
#include <thread>

#include <nlohmann/json.hpp>

#include "common/core/error.h"
#include "common/core/text.h"
#include "common/net/connector.h"
#include "common/world/limits.h"
#include "common/world/setting_fields.h"
#include "server/host/play/web_files.h"
#include "server/host/web/url.h"

namespace rubble {

namespace {

constexpr std::uint64_t max_wait_s = 7 * 86'400;
constexpr std::uint16_t agones_health_port = 8080;

/// Also gives `values` the scenario's `[server]` table.
void read_default_scenario(OptionValues& values, ServerConfig& config) {
    config.overrides = {values.list("set"), values.number("seed", 0, UINT64_MAX)};
    if (const auto ticks = values.number("ticks", 0, INT32_MAX))
        config.overrides.ticks = static_cast<Tick>(*ticks);
    if (values.text("level") == "") values.fail("level", "the level's name is empty");
    config.default_source = {values.text("level").value_or(""), values.list("layer")};
    config.default_scenario = load_level(config.default_source, config.overrides);
    values.add_scenario(config.default_scenario.server, config.default_source.path);
}

/// Calls `read`, and adds the option's origin to its error.
template <typename Read>
auto read_option(const OptionValues& values, std::string_view name, const Read& read)
    -> std::optional<decltype(read(std::string()))> {
    const std::optional<std::string> text = values.text(name);
    if (!text) return std::nullopt;
    try {
        return read(*text);
    } catch (const InputError& error) {
        values.fail(name, error.what());
    }
}

HostPort address_or_port(const std::string& text, std::uint16_t port_if_absent) {
    const bool only_digits = !text.empty() && text.find_first_not_of("0123456789") == std::string::npos;
    return split_host_port(only_digits ? ":" + text : text, port_if_absent);
}

std::optional<HostPort> read_http(const OptionValues& values) {
    std::optional<HostPort> address =
        read_option(values, "http", [](const std::string& text) { return address_or_port(text, 8080); });
    if (address && address->host.empty()) address->host = "127.0.0.1";
    return address;
}

void read_access(const OptionValues& values, ServerConfig& config) {
    config.listener.password = read_option(values, "password-file", read_secret_file);
    config.listener.token_key = read_option(values, "token-key", parse_key);
    const std::optional<std::string> key_file = values.text("key-file");
    if (std::error_code error; key_file && !std::filesystem::exists(*key_file, error) && !error) {
        config.new_key_file = *key_file;
    } else if (key_file) {
        config.listener.secret_key = *read_option(values, "key-file", read_key_file);
    }
    config.http = read_http(values);
    config.admin_token = read_option(values, "admin-token-file", read_secret_file);
    if (config.admin_token && !config.http) values.fail("admin-token-file", "the admin API needs --http");
    config.ban_file = values.text("ban-file");
    config.bans = read_option(values, "ban-file", read_ban_file).value_or(BanList::Entries());
}

void read_web(const OptionValues& values, ServerConfig& config) {
    config.web =
        read_option(values, "web", [](const std::string& text) { return address_or_port(text, 8000); });
    for (const std::string& range : values.list("trusted-proxy")) {
        config.trusted_proxies.push_back(*read_option(
            values, "trusted-proxy", [&](const std::string&) { return parse_address_range(range); }));
    }
    config.export_folder = values.text("export-web");
    config.public_url = read_option(values, "public-url", websocket_url).value_or("");
    if (!config.web && !config.export_folder) return;
    config.web_folder = find_web_folder();
    if (const std::optional<std::string> folder = values.text("web-dir")) {
        config.web_folder = folder;
        if (std::error_code absent; !std::filesystem::exists(*config.web_folder / "index.html", absent))
            values.fail("web-dir", fmt::format("{} has no index.html", printable(*folder)));
    }
    if (!config.web_folder) config.warnings.emplace_back(missing_page_advice);
}

void check_export(const OptionValues& values, ServerConfig& config) {
    if (!config.export_folder) return;
    if (config.export_folder->empty()) values.fail("export-web", "the folder's name is empty");
    if (config.public_url.empty())
        values.fail("export-web", "add --public-url wss://HOST/play, where the page will find the server");
    if (!config.web_folder) values.fail("export-web", "the page has not been built: run `./run web`");
    if (config.public_url.starts_with("ws:"))
        config.warnings.emplace_back("a page that is served over https can reach only a wss:// server");
}

void read_reports(const OptionValues& values, ServerConfig& config) {
    const std::optional<std::string> target = values.text("reports");
    if (target && is_url(*target)) {
        read_option(values, "reports", public_url);
        config.report_url = target;
    } else if (target) {
        config.report_file = target;
        std::error_code error;
        if (std::filesystem::is_directory(*target, error) ||
            !std::filesystem::is_directory(std::filesystem::absolute(*target, error).parent_path(), error))
            values.fail(
                "reports",
                fmt::format("\"{}\" is neither a file in a folder that exists, nor an http or https URL",
                            printable(*target)));
    }
}

void read_recording(const OptionValues& values, ServerConfig& config) {
    RecordingPolicy& policy = config.recording;
    policy = {values.text("record"), values.flag("overwrite"), values.text("record-dir")};
    if (const auto megabytes = values.number("record-quota", 1, 1'000'000'000))
        policy.quota_bytes = *megabytes * 1'000'000;
    policy.continues = values.find("resume") || (values.find("save") && !policy.overwrite);
    if (policy.file && policy.folder) values.fail("record", "give either --record or --record-dir");
    if (policy.quota_bytes && !policy.folder) values.fail("record-quota", "a quota needs --record-dir");

    if (const std::optional<std::string> resume = values.text("resume")) {
        if (resume->empty() && !policy.file && !policy.folder)
            values.fail("resume", "name the recording, here or with --record or --record-dir");
        config.resume = resume->empty() ? policy.file.value_or("") : std::filesystem::path(*resume);
        if (std::error_code error; policy.file && *policy.file != *config.resume &&
                                   !std::filesystem::equivalent(*policy.file, *config.resume, error)) {
            values.fail("resume",
                        "a resumed match goes on in its own file; copy that file, and leave out --record");
        }
        if (!policy.folder) policy.file = config.resume;
        if (!values.find("level") && !values.find("save") && values.find("set"))
            config.warnings.emplace_back(
                "with no level given, a resumed match keeps the settings of its recording");
    } else if (std::error_code error; policy.file && !policy.overwrite && !policy.continues &&
                                      std::filesystem::is_regular_file(*policy.file, error)) {
        throw InputError("{} already exists; choose another name, or add --overwrite or --resume",
                         policy.file->string());
    }
}

void read_save(const OptionValues& values, ServerConfig& config) {
    config.checkpoint_every =
        static_cast<Tick>(std::lround(values.seconds("checkpoint-every", 0.01, 86'400) * ticks_per_second));
    config.save = values.text("save");
    if (!config.save) return;
    std::error_code error;
    const std::filesystem::file_status file = std::filesystem::status(*config.save, error);
    if (!config.save->has_filename() ||
        (std::filesystem::exists(file) && !std::filesystem::is_regular_file(file)))
        values.fail("save", fmt::format("\"{}\" is not a file; name one, such as world.rubble",
                                        printable(config.save->string())));
    const auto place_of = [&](const std::filesystem::path& path) {
        return std::filesystem::weakly_canonical(std::filesystem::absolute(path, error), error);
    };
    if (config.recording.file && place_of(*config.recording.file) == place_of(*config.save))
        values.fail("save", "a save needs a file of its own, and --record or --resume names this one");
}

void read_rooms(const OptionValues& values, ServerConfig& config) {
    config.max_rooms = *values.number("max-rooms", 1, 4096);
    config.bots = static_cast<int>(*values.number("bots", 0, max_characters));
    const std::vector<std::string> entries = values.list("room");
    if (entries.empty() || entries.size() > config.max_rooms) {
        values.fail("room", fmt::format("a server opens 1 to {} rooms (--max-rooms)", config.max_rooms));
    }
    for (const std::string& entry : entries) {
        const std::size_t equals = entry.find('=');
        const std::string name = entry.substr(0, equals);
        check_room_name(name);
        if (config.plan_of(name)) values.fail("room", fmt::format("two rooms are named {}", name));
        RoomPlan& plan =
            config.rooms.emplace_back(RoomPlan{name, config.default_scenario, config.default_source});
        if (equals == std::string::npos) continue;
        plan.source = {entry.substr(equals + 1)};
        if (plan.source.path.empty())
            values.fail("room", fmt::format("the room {} has no level after \"=\"", name));
        plan.scenario = load_level(plan.source, config.overrides);
    }
    config.player_rooms = *values.number("player-rooms", 0, 4096);
    if (config.rooms.size() + config.player_rooms > config.max_rooms)
        values.fail("player-rooms", fmt::format("that makes {} rooms in all; raise --max-rooms, which is {}",
                                                config.rooms.size() + config.player_rooms, config.max_rooms));
    if (config.player_rooms > 0 && !config.web && !config.export_folder)
        config.warnings.emplace_back("--player-rooms needs --web, where players ask for a room");
    config.watch = values.flag("watch");
    if (config.watch &&
        std::ranges::all_of(config.rooms, [](const RoomPlan& plan) { return plan.source.path.empty(); }))
        config.warnings.emplace_back("--watch has no files to watch, since the level is built in");
    config.level_folder =
        values.text("level-dir")
            .value_or(std::filesystem::path(values.text("level").value_or("")).parent_path());
}

void read_process(const OptionValues& values, const Environment& environment, ServerConfig& config) {
    config.threads = *values.number("threads", 0, 256);
    if (config.threads == 0) config.threads = std::clamp(std::thread::hardware_concurrency(), 1U, 256U);
    config.drain = std::chrono::seconds(*values.number("drain", 0, max_wait_s));
    if (const auto wait_s = values.number("exit-when-empty", 0, max_wait_s))
        config.exit_when_empty = std::chrono::seconds(*wait_s);
    config.allocation_timeout =
        config.exit_when_empty == Duration() ? default_allocation_timeout : config.exit_when_empty;
    if (const auto wait_s = values.number("allocation-timeout", 1, max_wait_s))
        config.allocation_timeout = std::chrono::seconds(*wait_s);
    if (const auto port = environment.find("AGONES_SDK_HTTP_PORT");
        port != environment.end() && !port->second.empty()) {
        try {
            config.agones_port = split_host_port(":" + port->second).port;
        } catch (const InputError&) {
            throw InputError("AGONES_SDK_HTTP_PORT: \"{}\" is no port", printable(port->second));
        }
    }
    // Not an error, since Agones's local SDK server leaves that port alone.
    for (const auto& [name, address] : {std::pair{"http", config.http}, std::pair{"web", config.web}}) {
        if (!config.agones_port || !address || address->port != agones_health_port) continue;
        config.warnings.push_back(fmt::format("in a pod, Agones's sidecar needs port {}; give --{} another",
                                              agones_health_port, name));
    }
}

nlohmann::ordered_json plan_json(const RoomPlan& plan) {
    const MatchSetup& setup = plan.scenario.setup;
    nlohmann::ordered_json room{{"name", plan.name}, {"level", setup.level->name}};
    if (plan.scenario.seeded) room["seed"] = setup.seed;
    if (plan.scenario.ticks) room["ticks"] = *plan.scenario.ticks;
    if (setup.rules) room["rules"] = setup.rules->name;
    for (const Field<Settings>& field : setting_fields()) {
        nlohmann::ordered_json& value = room["settings"][std::string(field.key)];
        value = field.get(setup.settings);
        if (field.is_whole()) value = value.get<std::int64_t>();
        if (field.is_flag()) value = value != 0;
    }
    return room;
}

}  // namespace

const RoomPlan* ServerConfig::plan_of(std::string_view room) const {
    const auto plan = std::ranges::find(rooms, lower_case(room),
                                        [](const RoomPlan& each) { return lower_case(each.name); });
    return plan == rooms.end() ? nullptr : &*plan;
}

void check_room_name(std::string_view name) {
    const bool plain =
        lower_case(name).find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789-_") == std::string::npos;
    if (name.empty() || name.size() > max_room_name_bytes || !plain) {
        throw InputError("a room's name is 1 to {} letters, digits, \"-\" and \"_\", which \"{}\" is not",
                         max_room_name_bytes, printable(name));
    }
}

ServerConfig load_config(OptionValues& values, const Environment& environment) {
    ServerConfig config;
    config.warnings = values.warnings();
    read_default_scenario(values, config);
    config.listen = *read_option(values, "listen",
                                 [](const std::string& text) { return address_or_port(text, default_port); });
    read_access(values, config);
    read_recording(values, config);
    read_save(values, config);
    read_web(values, config);
    check_export(values, config);
    read_reports(values, config);
    read_rooms(values, config);
    read_process(values, environment, config);
    return config;
}

std::optional<HostPort> http_address(OptionValues& values) {
    if (ServerConfig unused; !values.find("http")) read_default_scenario(values, unused);
    return read_http(values);
}

std::string config_text(const ServerConfig& config, const OptionValues& values) {
    nlohmann::ordered_json result;
    for (const ServerOption& option : server_options()) {
        const std::optional<OptionValue> value = values.find(option.name);
        if (!value) continue;
        nlohmann::ordered_json& entry = result["options"][std::string(option.name)];
        entry = {{"value", value->texts}, {"from", value->origin}};
        if (option.kind != OptionKind::list) entry["value"] = value->texts.back();
    }
    if (config.report_url) result["options"]["reports"]["value"] = public_url(*config.report_url);
    for (const RoomPlan& plan : config.rooms) result["rooms"].push_back(plan_json(plan));
    return result.dump(2, ' ', false, nlohmann::json::error_handler_t::replace);
}

}  // namespace rubble
