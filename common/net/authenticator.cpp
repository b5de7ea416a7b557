#include "common/net/authenticator.h"

namespace rubble {

Authenticator::Authenticator(const ListenerOptions& options, const Key& server_key)
    : server_key_(server_key), token_key_(options.token_key) {
    if (options.password) password_.emplace(*options.password, Side::server);
}

void Authenticator::announce(Challenge& challenge) const {
    challenge.takes_token = token_key_ ? 1 : 0;
    challenge.takes_password = password_ ? 1 : 0;
    if (password_) challenge.password_share = password_->share();
}

std::optional<DisconnectReason> Authenticator::judge(Handshake& handshake, const ResponseBody& body,
                                                     Instant now) {
    handshake.has_identity = body.identity.public_key != Key{};
    if (handshake.has_identity && !holds_in(body.identity, handshake.keys.transcript))
        return DisconnectReason{DisconnectCode::protocol_error,
                                "the identity's signature is not of this handshake"};
    handshake.key_account = handshake.has_identity ? key_account("rubble account", body.identity.public_key)
                                                   : key_account("rubble guest", handshake.header.client_key);
    if (token_key_ && !body.token.empty()) return judge_token(handshake, body);
    if (password_ && handshake.header.password_share != Key{}) return judge_password(handshake, body, now);
    if (password_) return DisconnectReason{DisconnectCode::password_required};
    if (token_key_) return DisconnectReason{DisconnectCode::token_required};
    return std::nullopt;
}

std::optional<DisconnectReason> Authenticator::judge_token(Handshake& handshake,
                                                           const ResponseBody& body) const {
    std::optional<JoinToken> token = verify_token(body.token, *token_key_);
    if (!token)
        return DisconnectReason{DisconnectCode::invalid_token, "this server's backend did not sign it"};
    if (token->server_key && *token->server_key != server_key_) {
        return DisconnectReason{DisconnectCode::invalid_token, "it is for another server"};
    }
    if (!token->room.empty() && token->room != body.room) {
        return DisconnectReason{DisconnectCode::invalid_token, "it is for another room"};
    }
    // A backend may let people choose their names, and this one would be somebody else's account.
    if (looks_like_key_account(token->name))
        return DisconnectReason{DisconnectCode::invalid_token, "its name has the form of a key's account"};
    TokenUse use{fingerprint("rubble token", token->id), handshake.key_account, token->expires_unix_s};
    if (const auto reason = ledger_.objection(use)) return DisconnectReason{*reason};
    handshake.token = std::move(use);
    handshake.token_name = std::move(token->name);
    return std::nullopt;
}

std::optional<DisconnectReason> Authenticator::judge_password(Handshake& handshake, const ResponseBody& body,
                                                              Instant now) {
    RateLimit& guesses = wrong_guesses_.of(handshake.from.address);
    if (guesses.available(now) < 1) return DisconnectReason{DisconnectCode::too_many_attempts};
    const std::optional<Key> secret =
        password_->secret(handshake.header.password_share, handshake.keys.transcript);
    if (!secret || !same_secret(password_proof(*secret), body.password_proof)) {
        guesses.spend(1, now);
        return DisconnectReason{DisconnectCode::wrong_password};
    }
    handshake.keys.password_secret = *secret;
    return std::nullopt;
}

}  // namespace rubble
