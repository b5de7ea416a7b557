#pragma once

#include <optional>
#include <string>
#include <variant>

#include "common/net/connection.h"
#include "common/net/crypto.h"
#include "common/net/versions.h"

// The handshake: four datagrams, whose layouts are in docs/transport.md.
//
// The first two prove the client's address, as DTLS's cookie exchange does. The server answers a padded
// connect request with a smaller challenge and keeps nothing: the challenge's cookie is a keyed hash of the
// address and the time, which it can check when it comes back. A forged sender so costs the server no memory,
// and gets nothing amplified.
//
// The response has a short-lived X25519 key of the client's in the clear. The rest of it is sealed under that
// key and the server's lasting one: the room, a token or a password's proof (password.h), and the client's
// identity. The reply, sealed likewise, refuses or brings a fresh server key. The session's keys mix both
// exchanges, so only the holder of the lasting key can be the server, and stealing that key later opens no
// captured match.
//
// Every key and proof takes in the transcript, a hash of all that was said in the clear. The identity is an
// Ed25519 key that the client keeps, and its proof is a signature of the transcript. That covers the server's
// key, the cookie and the client's short-lived key, so the proof is worthless in any other handshake, even to
// the server that was shown it. The identity encrypts nothing, and an eavesdropper never sees it.
namespace rubble {

/// A datagram's first byte.
enum class DatagramType : std::uint8_t { connect_request = 1, challenge, request, reply, data };

/// A connect request is padded to this, so that the answer is the smaller.
inline constexpr std::size_t connect_request_bytes = 256;

/// Names one attempt to connect. Its layout is the same in every version.
struct ConnectRequest {
    VersionRange versions;
    std::array<std::uint8_t, 16> nonce{};
};

struct Cookie {
    std::uint32_t issued_s = 0;
    std::array<std::uint8_t, 16> tag{};
};

struct Challenge {
    /// 0 if there is none in common.
    std::uint16_t version = 0;
    VersionRange server_versions;
    std::uint8_t takes_password = 0;
    std::uint8_t takes_token = 0;
    Key server_key{};
    Key password_share{};
    Cookie cookie;
};

/// The part of a response that is not encrypted.
struct ResponseHeader {
    ConnectRequest connect_request;
    Cookie cookie;
    Key client_key{};
    /// All zeros without a password.
    Key password_share{};
};

struct IdentityProof {
    /// All zeros if the client keeps no key.
    Key public_key{};
    Signature signature{};
};

struct ResponseBody {
    bool status_only = false;
    Key password_proof{};
    std::string room;
    Bytes token;
    Bytes hello;
    IdentityProof identity;
};

struct Acceptance {
    ConnectionId id = 0;
    Key fresh_server_key{};
};

using Reply = std::variant<Acceptance, DisconnectReason>;

/// What both sides know once the response is made.
struct HandshakeKeys {
    /// A hash of all that was said in the clear, so that changing any of it breaks every key.
    Key transcript{};
    /// From the client's key and the server's lasting one.
    SharedKeys lasting;
    /// All zeros without a password.
    Key password_secret{};
};

Bytes write_connect_request(const ConnectRequest& connect_request);
std::optional<ConnectRequest> read_connect_request(ByteView datagram);

Bytes write_challenge(const Challenge& challenge, const ConnectRequest& connect_request);
/// Nothing unless it is undamaged and answers this connect request.
std::optional<Challenge> read_challenge(ByteView datagram, const ConnectRequest& connect_request);

Key transcript_of(const Challenge& challenge, const ResponseHeader& header);

IdentityProof prove_identity(const Key& seed, const Key& transcript);
bool holds_in(const IdentityProof& proof, const Key& transcript);

Bytes write_response(const ResponseHeader& header, const ResponseBody& body, const HandshakeKeys& keys);
std::optional<ResponseHeader> read_response_header(ByteView datagram);
std::optional<ResponseBody> read_request_body(ByteView datagram, const HandshakeKeys& keys);

Bytes write_reply(const Reply& reply, const HandshakeKeys& keys);
std::optional<Reply> read_reply(ByteView datagram, const HandshakeKeys& keys);

/// `fresh` is from a server key that is thrown away, so a later theft of the lasting key opens no match.
SharedKeys session_keys(const HandshakeKeys& keys, const SharedKeys& fresh);

}  // namespace rubble
