// What a client can say to a server: by kind, a greeting, a reliable message or inputs.
#include "common/core/error.h"
#include "server/room/input_queue.h"
#include "server/room/membership.h"
#include "server/sim/simulation.h"
#include "tests/fuzz/message_script.h"
#include "tests/support/scenes.h"

namespace rubble {
namespace {

void fuzz_member(ByteView script) {
    static const MatchSetup setup = classic_level().setup();
    Simulation simulation(setup);
    simulation.step(std::array<Command, 1>{Join{"a", Pixel{250, 190}}});
    InputQueue queue;
    for_each_scripted_message(script, [&](int kind, const Bytes& message) {
        if (kind % 3 == 0) {
            const std::string name = checked_name(decode_hello(message).name).value_or("");
            unique_name(name, [&](const std::string& other) { return other == name; });
        } else if (kind % 3 == 1) {
            const ClientMessage request = decode_client_message(message);
            const auto* repair = std::get_if<Repair>(&request);
            if (repair != nullptr)
                partial_ground(simulation.world(),
                               differing_chunks(simulation.world(), repair->band_checksums));
        } else {
            queue.receive(decode_inputs(message), simulation.tick());
        }
        simulation.step(std::array<Command, 1>{SetInput{"a", queue.take(simulation.tick())}});
    });
}

}  // namespace
}  // namespace rubble

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    try {
        rubble::fuzz_member({data, size});
    } catch (const rubble::InputError&) {
    }
    return 0;
}
