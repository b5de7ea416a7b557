#include "common/net/handshake.h"

#include <algorithm>

#include <gmock/gmock.h>

#include "common/core/error.h"
#include "common/net/token.h"
#include "tests/common/net/wire_pair.h"

namespace rubble {

TEST(Handshake, CarriesTheRoomAndTheGreetingOverAnAwfulLink) {
    for (std::uint64_t seed = 0; seed < 40; ++seed) {
        WirePair pair(awful_link, seed);
        ASSERT_EQ(pair.connect({.room = "yard", .hello = {1, 2, 3}}), std::nullopt) << seed;
        EXPECT_EQ(pair.last_pending->room, "yard");
        EXPECT_EQ(pair.last_pending->hello, (Bytes{1, 2, 3}));
        EXPECT_EQ(pair.listener.stats().accepted, 1U);
    }
}

TEST(Handshake, TheLongestRequestFitsADatagram) {
    const Key backend = random_key();
    const std::string longest(max_token_field_bytes, 'x');
    WirePair pair("", 1, {.token_key = token_public_key(backend)});
    const std::string token = mint_token({.expires_unix_s = 9, .name = longest, .room = longest}, backend);
    EXPECT_EQ(pair.connect({.hello = Bytes(max_hello_bytes), .token = token, .identity = Key{1}}),
              std::nullopt);
}

TEST(Handshake, GivesUpWhenNobodyAnswers) {
    EXPECT_EQ(WirePair("loss=100").refusal_of({}), DisconnectCode::no_answer);
}

TEST(Handshake, StartsAfreshWhenABlackoutOutlastsItsCookie) {
    WirePair pair("rtt=100,blackout_at=0.1,blackout=20");
    EXPECT_EQ(pair.connect({.timeout = std::chrono::seconds(30)}), std::nullopt);
}

TEST(Handshake, TodaysClientJoinsALaterServer) {
    WirePair pair("", 1, {.versions = {1, 4}});
    ASSERT_EQ(pair.connect(), std::nullopt);
    EXPECT_EQ(pair.server->version(), protocol_version);
    ASSERT_EQ(pair.connect({.versions = {2, 9}}), std::nullopt);
    EXPECT_EQ(pair.client->version(), 4);
}

TEST(Handshake, NamesBothRangesToAClientThatIsTooNew) {
    EXPECT_EQ(WirePair("").connect({.versions = {3, 4}}),
              (DisconnectReason{DisconnectCode::other_version, "it has 2 to 2, and this client 3 to 4"}));
}

TEST(Handshake, TellsAClientThatIsTooOldToUpgrade) {
    EXPECT_EQ(WirePair("").connect({.versions = {1, 1}}),
              (DisconnectReason{DisconnectCode::other_version,
                                "this client is too old for it; upgrade your client"}));
}

TEST(Handshake, APinnedClientTellsAnotherServerNothing) {
    const Key seed = random_key();
    EXPECT_EQ(WirePair("", 1, {.secret_key = seed}).connect({.pinned_key = server_public_key(seed)}),
              std::nullopt);

    WirePair impostor;
    impostor.captures = true;
    EXPECT_EQ(impostor.refusal_of({.pinned_key = server_public_key(seed)}), DisconnectCode::wrong_server_key);
    impostor.run(1);
    for (const Bytes& datagram : impostor.heard_by_server) EXPECT_TRUE(read_connect_request(datagram));
}

TEST(Handshake, AStatusQueryNeedsNoPasswordAndJoinsNobody) {
    WirePair pair("", 1, {.password = "sesame"});
    EXPECT_EQ(pair.connect({.room = "yard", .status_only = true}),
              (DisconnectReason{DisconnectCode::answered, "status of yard"}));
    EXPECT_EQ(pair.listener.stats().accepted, 0U);
}

TEST(Identity, GivesOneAccountOnEveryServerAndIsNeverSentInTheClear) {
    const Key identity = random_key();
    WirePair first;
    WirePair second;
    first.captures = true;
    ASSERT_EQ(first.connect({.identity = identity}), std::nullopt);
    ASSERT_EQ(second.connect({.identity = identity}), std::nullopt);
    EXPECT_EQ(first.last_pending->account, second.last_pending->account);
    EXPECT_TRUE(looks_like_key_account(first.last_pending->account));
    ASSERT_EQ(second.connect({.identity = random_key()}), std::nullopt);
    EXPECT_NE(first.last_pending->account, second.last_pending->account);
    const Key public_key = signing_public_key(identity);
    for (const Bytes& datagram : first.heard_by_server)
        EXPECT_EQ(text_of(datagram).find(text_of(public_key)), std::string::npos);
}

/// Shakes hands step by step, with the proof that `prove` makes of the transcript. True if it is let in.
bool gets_in_with(WirePair& pair, const std::function<IdentityProof(const Key&)>& prove) {
    const Endpoint from = pair.network.endpoint_of(0);
    const ConnectRequest request{.nonce = random_bytes<16>()};
    const Outbox answers = pair.deliver_to_server(from, write_connect_request(request));
    const Challenge challenge = read_challenge(answers.at(0).bytes, request).value();
    const ExchangeKeys own = exchange_keys(random_key());
    const ResponseHeader header{request, challenge.cookie, own.public_key};
    const HandshakeKeys keys{transcript_of(challenge, header),
                             *exchange_as_client(own, challenge.server_key)};
    const Outbox replies =
        pair.deliver_to_server(from, write_response(header, {.identity = prove(keys.transcript)}, keys));
    return std::holds_alternative<Acceptance>(read_reply(replies.at(0).bytes, keys).value());
}

TEST(Identity, IsProvenOnlyByItsOwnSignatureOfThisHandshake) {
    WirePair pair;
    IdentityProof shown;
    EXPECT_TRUE(
        gets_in_with(pair, [&](const Key& transcript) { return shown = prove_identity({1}, transcript); }));
    EXPECT_FALSE(gets_in_with(pair, [&](const Key&) { return shown; }));
    EXPECT_FALSE(gets_in_with(pair, [&](const Key& transcript) {
        return IdentityProof{shown.public_key, prove_identity({2}, transcript).signature};
    }));
}

TEST(Password, OnlyTheRightOneGetsIn) {
    WirePair pair("", 1, {.password = "sesame"});
    EXPECT_EQ(pair.refusal_of({}), DisconnectCode::password_required);
    EXPECT_EQ(pair.refusal_of({.password = "Sesame"}), DisconnectCode::wrong_password);
    ASSERT_EQ(pair.connect({.password = "sesame"}), std::nullopt);
    pair.client->send_unreliable(Bytes{7});
    pair.run(0.1);
    EXPECT_EQ(pair.server->next_unreliable(), Bytes{7});
    EXPECT_EQ(pair.listener.stats().refusals[static_cast<std::size_t>(DisconnectCode::wrong_password)], 1U);
}

TEST(Password, NoSecretOrMessageTravelsInTheClear) {
    const std::string word = "sesame-sesame";
    const Bytes bytes(word.begin(), word.end());
    WirePair pair("", 1, {.password = word});
    pair.captures = true;
    ASSERT_EQ(pair.connect({.room = word, .hello = bytes, .password = word}), std::nullopt);
    pair.client->send_reliable(Channel::urgent, bytes);
    pair.run(0.1);
    for (const Bytes& datagram : pair.heard_by_server)
        EXPECT_EQ(text_of(datagram).find(word), std::string::npos);
}

TEST(Password, GuessingIsSlowedAndThenForgiven) {
    WirePair pair("", 1, {.password = "sesame"});
    for (int guess = 0; guess < 10; ++guess)
        ASSERT_EQ(pair.refusal_of({.password = "no"}), DisconnectCode::wrong_password);
    EXPECT_EQ(pair.refusal_of({.password = "sesame"}), DisconnectCode::too_many_attempts);
    pair.run(7);
    EXPECT_EQ(pair.connect({.password = "sesame"}), std::nullopt);
}

struct Token : testing::Test {
    Token() { pair.listener.set_unix_time(1000); }
    ConnectOptions holding(const JoinToken& token) const { return {.token = mint_token(token, backend)}; }

    Key backend = random_key();
    WirePair pair{"", 1, {.token_key = token_public_key(backend)}};
};

TEST_F(Token, BringsItsNameAndRoom) {
    ASSERT_EQ(pair.connect(holding({.expires_unix_s = 1001, .name = "ada", .room = "yard"})), std::nullopt);
    EXPECT_EQ(pair.last_pending->certified_name, "ada");
    EXPECT_EQ(pair.last_pending->account, "ada");
    EXPECT_EQ(pair.last_pending->room, "yard");
}

TEST_F(Token, IsRefusedWhenMissingExpiredForgedOrForElsewhere) {
    EXPECT_EQ(pair.refusal_of({}), DisconnectCode::token_required);
    EXPECT_EQ(pair.refusal_of(holding({.expires_unix_s = 1000})), DisconnectCode::expired_token);
    EXPECT_EQ(pair.refusal_of({.token = mint_token({.expires_unix_s = 2000}, random_key())}),
              DisconnectCode::invalid_token);

    ConnectOptions other_room = holding({.expires_unix_s = 2000, .room = "yard"});
    other_room.room = "keep";
    EXPECT_EQ(pair.refusal_of(other_room), DisconnectCode::invalid_token);

    ConnectOptions other_server = holding({.expires_unix_s = 2000, .server_key = random_key()});
    EXPECT_EQ(pair.refusal_of(other_server), DisconnectCode::wrong_server_key);
    other_server.pinned_key = pair.listener.public_key();
    EXPECT_EQ(pair.refusal_of(other_server), DisconnectCode::invalid_token);
}

TEST_F(Token, ServesOneClientWhoMayComeBackForAMinute) {
    const ConnectOptions owner = holding({.expires_unix_s = 1010});
    ASSERT_EQ(pair.connect(owner), std::nullopt);
    EXPECT_EQ(pair.refusal_of({.token = owner.token}), DisconnectCode::used_token);

    pair.listener.set_unix_time(5000);
    pair.listener.release(pair.server->id());
    pair.listener.set_unix_time(5059);
    ASSERT_EQ(pair.connect(owner), std::nullopt);
    pair.listener.release(pair.server->id());
    pair.listener.set_unix_time(5120);
    EXPECT_EQ(pair.refusal_of(owner), DisconnectCode::expired_token);
}

TEST_F(Token, CannotNameTheAccountOfAKey) {
    ASSERT_EQ(pair.connect(holding({.expires_unix_s = 2000})), std::nullopt);
    EXPECT_EQ(pair.refusal_of(holding({.expires_unix_s = 2000, .name = pair.last_pending->account})),
              DisconnectCode::invalid_token);
}

TEST_F(Token, BelongsToAnIdentityOrElseToTheKeyThatEncrypts) {
    const ConnectOptions keyed{.token = holding({.expires_unix_s = 2000}).token, .identity = Key{1}};
    ASSERT_EQ(pair.connect(keyed), std::nullopt);
    EXPECT_EQ(pair.connect({.token = keyed.token, .identity = keyed.identity}), std::nullopt);
    EXPECT_EQ(pair.refusal_of({.token = keyed.token, .identity = Key{2}}), DisconnectCode::used_token);

    const ConnectOptions keyless = holding({.expires_unix_s = 2000});
    ASSERT_EQ(pair.connect(keyless), std::nullopt);
    EXPECT_EQ(pair.connect(keyless), std::nullopt);
    EXPECT_EQ(pair.refusal_of({.token = keyless.token}), DisconnectCode::used_token);
}

TEST_F(Token, KeepsOneConnectionAtATime) {
    const ConnectOptions owner = holding({.expires_unix_s = 1010});
    ASSERT_EQ(pair.connect(owner), std::nullopt);
    Connection first = std::move(*pair.client);
    ASSERT_EQ(pair.connect(owner), std::nullopt);
    Outbox out;
    first.send_unreliable(Bytes{1});
    first.flush(pair.now(), out);
    const std::uint64_t before = pair.listener.stats().drops[Drop::unknown_connection];
    pair.deliver_to_server(pair.network.endpoint_of(0), out.at(0).bytes);
    EXPECT_EQ(pair.listener.stats().drops[Drop::unknown_connection], before + 1);
}

TEST_F(Token, WithAnyByteChangedDoesNotVerify) {
    const Bytes good = decode_token(mint_token({.expires_unix_s = 2000, .name = "ada"}, backend) + "==");
    const Key public_key = token_public_key(backend);
    ASSERT_TRUE(verify_token(good, public_key));
    for (std::size_t at = 0; at < good.size(); ++at) {
        Bytes changed = good;
        changed[at] ^= 1;
        EXPECT_FALSE(verify_token(changed, public_key)) << at;
    }
    EXPECT_THROW(decode_token("not a token"), InputError);
}

}  // namespace rubble
