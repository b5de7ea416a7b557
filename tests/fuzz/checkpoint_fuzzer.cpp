// Few random buffers would pass FlatBuffers' verifier, so the input is a list of changes to a real
// checkpoint. Its first byte picks the match and the way to restore it. Each change is four bytes of offset,
// a byte that says how many bytes to write and whether to add them, and those bytes.
#include <array>
#include <cstring>

#include "common/core/error.h"
#include "server/content/scenario.h"
#include "server/sim/simulation.h"

namespace rubble {
namespace {

struct SavedScene {
    MatchSetup setup;
    Bytes checkpoint;
};

SavedScene save_scene(const std::string& name, Tick tick) {
    const Scenario scenario = load_scenario(RUBBLE_SOURCE_DIR "/tests/golden/sources/" + name + ".toml");
    Simulation match(scenario.setup);
    for (auto next = scenario.commands.begin(); match.tick() < tick;) {
        std::vector<Command> commands;
        for (; next != scenario.commands.end() && next->tick == match.tick(); ++next)
            commands.push_back(next->command);
        match.step(commands);
    }
    return {scenario.setup, match.checkpoint().encode()};
}

void apply_changes(ByteView changes, Bytes& bytes) {
    while (changes.size() > 5) {
        std::uint32_t offset = 0;
        std::memcpy(&offset, changes.data(), sizeof offset);
        const bool adds = (changes[4] & 4) != 0;
        const ByteView written =
            changes.subspan(5, std::min<std::size_t>(1 + changes[4] % 4, changes.size() - 5));
        for (const std::uint8_t byte : written) {
            std::uint8_t& target = bytes[offset++ % bytes.size()];
            target = adds ? target + byte : byte;
        }
        changes = changes.subspan(5 + written.size());
    }
}

}  // namespace
}  // namespace rubble

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    using namespace rubble;
    static const std::array scenes{save_scene("bodies", 95), save_scene("calls", 105),
                                   save_scene("seesaws", 60)};
    if (size == 0) return 0;
    const SavedScene& scene = scenes[data[0] / 2 % scenes.size()];
    Bytes bytes = scene.checkpoint;
    apply_changes({data + 1, size - 1}, bytes);
    try {
        Simulation match(scene.setup, bytes, data[0] % 2 == 0 ? Restore::exact : Restore::world);
        match.step();
        match.step(std::vector<Command>{Carve{{450, 300}, 60}});
        match.step();
        match.checkpoint().encode();
    } catch (const InputError&) {
        // Refusing is right, and anything else is a fault.
    }
    return 0;
}
