#include "common/core/error.h"
#include "common/net/connector.h"
#include "common/net/handshake.h"
#include "common/net/token.h"

// The input goes to a connecting client as it is, and then as a challenge and a reply that pass their checks.
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    using namespace rubble;
    static const ExchangeKeys server = exchange_keys({2});
    const ByteView input(data, size);
    try {
        decode_token(text_of(input));
    } catch (const InputError&) {
        read_token(input);
    }

    Connector connector({.password = "sesame", .identity = Key{4}, .exchange_seed = {1}}, {});
    Outbox out;
    connector.flush({}, out);
    connector.receive(input, {});

    FieldReader reader(input);
    auto challenge = reader.field<Challenge>();
    if (challenge.server_key[0] == 0) challenge.server_key = server.public_key;
    connector.receive(write_challenge(challenge, read_connect_request(out[0].bytes).value()), {});
    connector.flush({}, out);
    connector.receive(input, {});

    if (const std::optional<ResponseHeader> header = read_response_header(out.back().bytes)) {
        const SharedKeys lasting = exchange_as_server(server, header->client_key).value();
        Bytes reply;
        put_fields(reply, DatagramType::reply, SealNonce{});
        append_sealed(reply, reader.rest(), digest({lasting.to_client, transcript_of(challenge, *header)}),
                      {});
        if (std::optional<Connection> connection = connector.receive(reply, {})) connection->flush({}, out);
    }
    if (connector.reason()) describe(*connector.reason());
    return 0;
}
