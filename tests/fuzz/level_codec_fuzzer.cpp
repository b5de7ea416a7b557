#include <cstdlib>

#include "common/core/compression.h"
#include "common/core/error.h"
#include "common/protocol/setup_codec.h"
#include "server/sim/simulation.h"

// The input is a setup before compression. Whatever passes the checks must survive being played.
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) try {
    using namespace rubble;
    const MatchSetup setup = decode_setup(compress({data, size}, 1));
    if (decode_level(encode_level(*setup.level)) != *setup.level) std::abort();
    Simulation simulation(setup);
    simulation.step(std::vector<Command>{Join{"ann"}, Shatter{{-4, -4, 8, 8}}, Carve{{50, 60}, 20}});
    for (int tick = 0; tick < 3; ++tick) simulation.step();
    simulation.view();
    return 0;
} catch (const rubble::InputError&) {
    return 0;
}
