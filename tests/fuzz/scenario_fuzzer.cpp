#include <cstdlib>

#include "common/core/error.h"
#include "server/content/scenario_writer.h"
#include "tests/fuzz/content_fuzzing.h"

/// A scenario that loads must also play, and read back the same once it is written.
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    using namespace rubble;
    static MemoryFiles files = fuzzing_files();
    const auto load = [](ByteView text) {
        files["s.toml"].assign(text.begin(), text.end());
        return load_scenario("s.toml", files, {});
    };
    Scenario scenario;
    try {
        scenario = load({data, size});
        play_briefly(scenario);
    } catch (const InputError&) {
        return 0;
    }
    const MatchSetup& setup = scenario.setup;
    const Scenario copy =
        load(bytes_of(scenario_text({"a.png", {}, setup.settings, setup.seed, 1, scenario.commands})));
    if (copy.commands != scenario.commands || copy.setup.settings != setup.settings ||
        copy.setup.seed != setup.seed)
        std::abort();
    try {
        OptionValues values({}, {});
        values.add_scenario(scenario.server, "s.toml");
        read_every_option(values);
    } catch (const InputError&) {
        // Only the server refuses a key of its table.
    }
    return 0;
}
