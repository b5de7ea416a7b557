#include <cstdlib>

#include "common/net/handshake.h"
#include "common/net/listener.h"
#include "common/net/token.h"

// The input goes to a server's listener as it is, and then as the body of a request that has a good cookie
// and key.
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    using namespace rubble;
    static const ExchangeKeys client = exchange_keys({1});
    static const SharedKeys lasting = *exchange_as_client(client, server_public_key({2}));
    static Listener listener({.secret_key = {2}, .password = "sesame", .token_key = token_public_key({3})});
    static Instant now;
    now += std::chrono::seconds(20);
    const ByteView input(data, size);
    const Endpoint from{ipv4_address({192, 0, 2, 1}), 1};

    Outbox out;
    listener.receive(from, input, now, out);
    if (out.size() > 1 || (!out.empty() && out[0].bytes.size() > size)) std::abort();

    const ConnectRequest connect_request;
    listener.receive(from, write_connect_request(connect_request), now, out);
    const Challenge challenge = read_challenge(out.back().bytes, connect_request).value();
    FieldReader reader(input);
    const ResponseHeader header{connect_request, challenge.cookie, client.public_key, reader.field<Key>()};
    Bytes request;
    put_fields(request, DatagramType::request, header);
    append_sealed(request, reader.rest(), digest({lasting.to_server, transcript_of(challenge, header)}), {});
    // The input has neither the password nor the signing key.
    if (std::holds_alternative<PendingConnection>(listener.receive(from, request, now, out))) std::abort();
    return 0;
}
