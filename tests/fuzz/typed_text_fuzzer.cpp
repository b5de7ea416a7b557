// What operators type. The first line of the input names a parser, and the rest is its text. No parser here
// may open a path or reach an address that the input names, outside the fuzzer's own folder.
#include <cstdlib>

#include <nlohmann/json.hpp>

#include "common/core/error.h"
#include "common/core/files.h"
#include "common/net/network_simulator.h"
#include "server/host/http/admin.h"
#include "tests/fuzz/content_fuzzing.h"
#include "tests/support/process.h"

namespace rubble {
namespace {

std::string take_line(std::string_view& text) {
    std::string line(text.substr(0, text.find('\n')));
    text.remove_prefix(std::min(line.size() + 1, text.size()));
    return line;
}

const TemporaryFolder& scratch_folder() {
    static const TemporaryFolder folder;
    return folder;
}

void fuzz_address(std::string_view text) {
    if (const std::optional<Address> address = parse_address(std::string(text))) {
        if (parse_address(address_text(*address)) != address) std::abort();
    }
    host_port_text(split_host_port(text));
}

/// Conditions that pass must also carry a datagram.
void fuzz_link(std::string_view text) {
    const Instant now(std::chrono::hours(1));
    NetworkSimulator link(parse_network_conditions(text), now);
    for (int count = 0; count < 20; ++count) link.send({{}, Bytes(1000)}, now);
    link.receive(now + std::chrono::hours(1));
}

void fuzz_key_file(std::string_view text) {
    const Key key = read_key_file(scratch_folder().write("secret", text));
    if (parse_key(key_text(key)) != key) std::abort();
}

/// Each line is a --set, or after "layer " a --layer.
void fuzz_overrides(std::string_view text) {
    static const MemoryFiles files = [] {
        MemoryFiles all = fuzzing_files();
        const ByteView map = bytes_of(
            R"(<map width="2" height="1" tilewidth="8" tileheight="8"><tileset firstgid="1" source="a.tsx"/>)"
            R"(<layer name="a" width="2" height="1"><data encoding="csv">1,2</data></layer></map>)");
        all["a.tmx"].assign(map.begin(), map.end());
        return all;
    }();
    LoadOptions options{.layer_roles = {"a=breakable"}};
    while (!text.empty()) {
        const std::string line = take_line(text);
        line.starts_with("layer ") ? options.layer_roles.push_back(line.substr(6))
                                   : options.settings.push_back(line);
    }
    play_briefly(load_scenario("a.tmx", files, options));
}

/// Lines of a variable's name and of its value, in turn.
void fuzz_variables(std::string_view text) {
    Environment environment;
    while (!text.empty()) {
        const std::string name = take_line(text);
        environment[name] = take_line(text);
    }
    read_every_option(OptionValues({}, environment));
}

/// Lines of a method, a path and a body, in turn. Every call gets JSON for an answer.
void fuzz_admin(std::string_view text) {
    static const ServerConfig config = [] {
        set_log_style(OptionValues({{"log-level", {"error"}}}, {}));
        ServerConfig made;
        made.level_folder = scratch_folder() / "levels";
        std::filesystem::create_directory(made.level_folder);
        write_file(made.level_folder / "a.png", fuzzing_files().at("a.png"));
        made.default_scenario = load_scenario(made.level_folder / "a.png");
        made.max_rooms = 3;
        return made;
    }();
    SharedState server(config, {}, [](const auto& room) { room->on_wake([] {}); });
    server.rooms.open("main", config.default_scenario);
    server.phase = ServerPhase::ready;
    while (!text.empty()) {
        const std::string method = take_line(text);
        const std::string path = take_line(text);
        if (!nlohmann::json::accept(call_admin(server, method, path, take_line(text)).body)) std::abort();
    }
}

}  // namespace
}  // namespace rubble

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) try {
    using namespace rubble;
    static const std::map<std::string, void (*)(std::string_view)> parsers{
        {"address", fuzz_address},     {"link", fuzz_link},           {"key", fuzz_key_file},
        {"overrides", fuzz_overrides}, {"variables", fuzz_variables}, {"admin", fuzz_admin}};
    std::string_view text = text_of({data, size});
    if (const auto parser = parsers.find(take_line(text)); parser != parsers.end()) parser->second(text);
    return 0;
} catch (const rubble::InputError&) {
    return 0;
}
