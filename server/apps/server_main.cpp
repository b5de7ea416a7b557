#include <csignal>
#include <iostream>
#include <set>

#include <CLI/CLI.hpp>
#include <nlohmann/json.hpp>
#include <sys/resource.h>

#include "common/core/error.h"
#include "common/world/state_json.h"
#include "server/host/host.h"
#include "server/host/http/http.h"
#include "server/host/http/status.h"
#include "server/host/play/web_export.h"

namespace rubble {
namespace {

void declare_option(CLI::App& app, const ServerOption& option, Flags& flags) {
    const std::string name(option.name);
    const std::string help(option.help);
    if (option.kind == OptionKind::flag) {
        app.add_flag_function(
            "--" + name, [&flags, name](std::int64_t count) { flags[name] = {count > 0 ? "true" : "false"}; },
            help);
        return;
    }
    const auto keep = [&flags, name](const CLI::results_t& texts) {
        flags[name] = texts;
        return true;
    };
    CLI::Option* added = app.add_option(name == "level" ? name : "--" + name, keep, help);
    added->type_name(std::string(option.placeholder));
    if (name == "resume") added->expected(0, 1);
    if (!option.default_value.empty()) added->default_str(std::string(option.default_value));
    if (option.kind == OptionKind::list) added->take_all();
    if (option.kind != OptionKind::list && name != "level") added->take_last();
}

int check(const ServerConfig& config, const OptionValues& values) {
    constexpr Tick trial_ticks = 10 * ticks_per_second;
    std::set<const Level*> tried;
    bool failed = false;
    for (const RoomPlan& plan : config.rooms) {
        for (const std::string& warning : plan.scenario.warnings)
            log_line(LogLevel::warning, warning, plan.name);
        if (!tried.insert(plan.scenario.setup.level.get()).second) continue;
        for (const std::string& error : try_rules(plan.scenario, trial_ticks)) {
            log_lines(LogLevel::error, error, plan.name);
            failed = true;
        }
    }
    if (failed) return 2;
    std::cout << config_text(config, values) << '\n';
    return 0;
}

int probe(OptionValues& values) {
    const std::optional<HostPort> address = http_address(values);
    if (!address) throw InputError("--probe needs the server's --http or RUBBLE_HTTP");
    return probe_health(*address) ? 0 : 1;
}

/// The usual soft limit of 1,024 is for programs that use select(), and too few for many rooms' recordings.
void raise_descriptor_limit() {
    rlimit limit{};
    getrlimit(RLIMIT_NOFILE, &limit);
    limit.rlim_cur = limit.rlim_max;
    setrlimit(RLIMIT_NOFILE, &limit);
}

int serve(ServerConfig config, bool prints_state) {
    HostHooks hooks;
    if (prints_state) {
        hooks.room_ended = [first = config.rooms.front().name](const std::string& room,
                                                               const Simulation& simulation) {
            nlohmann::ordered_json state =
                state_json({simulation.setup().settings, simulation.world(), simulation.view(),
                            simulation.hashes().whole(), simulation.events()});
            if (room != first) state["room"] = room;
            std::cout << json_text(state) << std::endl;
        };
    }
    raise_descriptor_limit();
    Host host(std::move(config), std::move(hooks));
    host.handle_signals();
    return host.run() ? 0 : 1;
}

int run_server(int argc, char** argv) {
    CLI::App app("Hosts Rubble matches.", "rubble-server");
    app.footer(
        "Each option down to --log-level is also a variable, such as RUBBLE_RECORD_DIR. Flags win over "
        "variables,\n"
        "and variables over the scenario's [server] table.");
    Flags flags;
    for (const ServerOption& option : server_options()) declare_option(app, option, flags);
    const CLI::Option* json = app.add_flag("--json")->description("Prints each room's final state");
    const CLI::Option* checks = app.add_flag("--check")->description(
        "Validates and prints the configuration, tries the rules, and exits");
    const CLI::Option* probes =
        app.add_flag("--probe")->description("Exits with 0 if the server at --http is healthy");
    app.set_version_flag("--version", "rubble-server " RUBBLE_VERSION);
    try {
        app.parse(argc, argv);
    } catch (const CLI::ParseError& error) {
        return app.exit(error) == 0 ? 0 : 2;
    }

    const Environment environment = process_environment();
    OptionValues values(flags, environment);
    if (*probes) return probe(values);
    set_log_style(values);
    ServerConfig config = load_config(values, environment);
    set_log_style(values);  // Again, since the scenario may have a say.
    for (const std::string& warning : config.warnings) log_line(LogLevel::warning, warning);
    if (*checks) return check(config, values);
    if (!config.export_folder) return serve(std::move(config), json->count() > 0);
    export_web(config);
    log_line(LogLevel::info, fmt::format("{} holds the page, which plays on {}",
                                         config.export_folder->string(), config.public_url));
    return 0;
}

}  // namespace
}  // namespace rubble

int main(int argc, char** argv) {
    // A file past its size limit is then a full disk, and not the end of the process.
    std::signal(SIGXFSZ, SIG_IGN);
    try {
        const int status = rubble::run_server(argc, argv);
        if (!std::cout.flush()) throw std::runtime_error("cannot write to standard output");
        return status;
    } catch (const rubble::InputError& error) {
        rubble::log_line(rubble::LogLevel::error, error.what());
        return 2;
    } catch (const std::exception& error) {
        rubble::log_line(rubble::LogLevel::error, error.what());
        return 1;
    }
}
