#include "common/net/handshake.h"

#include "common/net/byte_io.h"

namespace rubble {

namespace {

constexpr std::array<char, 4> connect_request_magic{'R', 'B', 'B', 'L'};
constexpr std::size_t challenge_check_bytes = 16;
constexpr std::size_t request_header_bytes = 1 + sizeof(ResponseHeader);
constexpr std::size_t reply_header_bytes = 1 + sizeof(SealNonce);

static_assert(sizeof(ConnectRequest) == 20 && sizeof(Challenge) == 92 && sizeof(ResponseHeader) == 104 &&
                  sizeof(Acceptance) == 36,
              "these structs are the wire's layout");

template <WireField Record>
ByteView record_bytes(const Record& record) {
    return {reinterpret_cast<const std::uint8_t*>(&record), sizeof(Record)};
}

Key request_key(const HandshakeKeys& keys) {
    return digest({keys.lasting.to_server, keys.transcript});
}

Key identity_claim(const Key& transcript) {
    return digest({bytes_of("rubble identity"), transcript});
}

Key reply_key(const HandshakeKeys& keys) {
    return digest({keys.lasting.to_client, keys.transcript});
}

}  // namespace

Bytes write_connect_request(const ConnectRequest& connect_request) {
    Bytes datagram;
    put_fields(datagram, DatagramType::connect_request, connect_request_magic, connect_request);
    datagram.resize(connect_request_bytes);
    return datagram;
}

std::optional<ConnectRequest> read_connect_request(ByteView datagram) {
    FieldReader reader(datagram);
    if (datagram.size() < connect_request_bytes ||
        reader.field<DatagramType>() != DatagramType::connect_request ||
        reader.field<std::array<char, 4>>() != connect_request_magic) {
        return std::nullopt;
    }
    return reader.field<ConnectRequest>();
}

Bytes write_challenge(const Challenge& challenge, const ConnectRequest& connect_request) {
    Bytes datagram;
    put_fields(datagram, DatagramType::challenge, challenge);
    put_fields(datagram, short_digest({record_bytes(connect_request), datagram}));
    return datagram;
}

std::optional<Challenge> read_challenge(ByteView datagram, const ConnectRequest& connect_request) {
    if (datagram.size() < 1 + sizeof(Challenge) + challenge_check_bytes) return std::nullopt;
    const ByteView checked = datagram.first(datagram.size() - challenge_check_bytes);
    FieldReader reader(checked);
    if (reader.field<DatagramType>() != DatagramType::challenge ||
        !same_secret(short_digest({record_bytes(connect_request), checked}),
                     datagram.last(challenge_check_bytes))) {
        return std::nullopt;
    }
    return reader.field<Challenge>();
}

Key transcript_of(const Challenge& challenge, const ResponseHeader& header) {
    return digest({bytes_of("rubble handshake"), record_bytes(challenge), record_bytes(header)});
}

IdentityProof prove_identity(const Key& seed, const Key& transcript) {
    return {signing_public_key(seed), sign(identity_claim(transcript), seed)};
}

bool holds_in(const IdentityProof& proof, const Key& transcript) {
    return is_signed_by(proof.public_key, identity_claim(transcript), proof.signature);
}

Bytes write_response(const ResponseHeader& header, const ResponseBody& body, const HandshakeKeys& keys) {
    Bytes plain;
    put_fields(plain, static_cast<std::uint8_t>(body.status_only), body.password_proof);
    put_counted<std::uint8_t>(plain, bytes_of(body.room));
    put_counted<std::uint16_t>(plain, body.token);
    put_counted<std::uint16_t>(plain, body.hello);
    if (body.identity.public_key != Key{}) put_fields(plain, body.identity);

    Bytes datagram;
    put_fields(datagram, DatagramType::request, header);
    append_sealed(datagram, plain, request_key(keys), {});
    return datagram;
}

std::optional<ResponseHeader> read_response_header(ByteView datagram) {
    FieldReader reader(datagram);
    if (datagram.size() <= request_header_bytes + seal_tag_bytes ||
        reader.field<DatagramType>() != DatagramType::request) {
        return std::nullopt;
    }
    return reader.field<ResponseHeader>();
}

std::optional<ResponseBody> read_request_body(ByteView datagram, const HandshakeKeys& keys) {
    Bytes plain;
    if (!open_sealed(datagram, request_header_bytes, request_key(keys), {}, plain)) return std::nullopt;
    FieldReader reader(plain);
    ResponseBody body;
    body.status_only = reader.field<std::uint8_t>() != 0;
    reader.read(body.password_proof);
    body.room = text_of(reader.counted<std::uint8_t>());
    put_bytes(body.token, reader.counted<std::uint16_t>());
    put_bytes(body.hello, reader.counted<std::uint16_t>());
    if (reader.rest().size() >= sizeof(IdentityProof)) reader.read(body.identity);
    if (!reader.ok()) return std::nullopt;
    return body;
}

Bytes write_reply(const Reply& reply, const HandshakeKeys& keys) {
    Bytes plain;
    if (const auto* reason = std::get_if<DisconnectReason>(&reply)) {
        put_fields(plain, std::uint8_t{0});
        put_disconnect_reason(plain, *reason);
    } else {
        put_fields(plain, std::uint8_t{1}, std::get<Acceptance>(reply));
    }
    const auto nonce = random_bytes<sizeof(SealNonce)>();
    Bytes datagram;
    put_fields(datagram, DatagramType::reply, nonce);
    append_sealed(datagram, plain, reply_key(keys), nonce);
    return datagram;
}

std::optional<Reply> read_reply(ByteView datagram, const HandshakeKeys& keys) {
    FieldReader header(datagram);
    Bytes plain;
    if (header.field<DatagramType>() != DatagramType::reply ||
        !open_sealed(datagram, reply_header_bytes, reply_key(keys), header.field<SealNonce>(), plain)) {
        return std::nullopt;
    }
    FieldReader reader(plain);
    const bool accepted = reader.field<std::uint8_t>() != 0;
    Reply reply = accepted ? Reply(reader.field<Acceptance>()) : Reply(read_disconnect_reason(reader));
    if (!reader.ok()) return std::nullopt;
    return reply;
}

SharedKeys session_keys(const HandshakeKeys& keys, const SharedKeys& fresh) {
    return {digest({keys.lasting.to_server, fresh.to_server, keys.password_secret, keys.transcript}),
            digest({keys.lasting.to_client, fresh.to_client, keys.password_secret, keys.transcript})};
}

}  // namespace rubble
