// What a server can say to a client that has its level: even kinds are reliable messages, odd ones snapshots.
#include "client/core/message_handler.h"
#include "client/core/predictor.h"
#include "common/core/error.h"
#include "common/protocol/setup_codec.h"
#include "tests/fuzz/message_script.h"
#include "tests/support/restless_view.h"

namespace rubble {
namespace {

void fuzz_handler(ByteView script) {
    static const MatchSetup setup = codec_setup();
    static const LevelOffer offer{1, encode_setup(setup, Audience::client)};
    static const Ground ground = whole_ground(World(setup.level, 0));
    MessageHandler handler;
    std::vector<ClientMessage> replies;
    for (ServerMessage& opening :
         std::vector<ServerMessage>{offer, MatchStart{1, 1, "a", {{.characters = {{0, "a"}}}}}, ground}) {
        handler.receive(std::move(opening), replies);
    }
    Instant now;
    Predictor predictor;
    PredictionCounts counts;
    std::deque<Event> events;
    for_each_scripted_message(script, [&](int kind, const Bytes& message) {
        now += duration_of(kind / 2);
        const std::shared_ptr<Replica> replica = handler.replica();
        if (kind % 2 == 0) {
            handler.receive(decode_server_message(message), replies);
        } else {
            handler.receive(decode_snapshot(message), {}, now, replies);
        }
        if (replica != handler.replica()) predictor = {};
        if (!replica || replica != handler.replica()) return;
        handler.inputs().advance(now);
        replica->advance(now, events);
        if (!replica->has_picture()) return;
        predictor.advance(*replica, 0, handler.inputs(), now, counts, events);
        View view = replica->view();
        predictor.apply_to(view);
    });
}

}  // namespace
}  // namespace rubble

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    try {
        rubble::fuzz_handler({data, size});
    } catch (const rubble::InputError&) {
    }
    return 0;
}
