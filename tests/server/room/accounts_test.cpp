#include "common/net/token.h"
#include "server/room/used_tokens.h"
#include "tests/server/room/arenas.h"
#include "tests/support/process.h"

namespace rubble {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;

/// A recorded room that can be killed and started again. Its rules give each player their account as a
/// secret.
class Accounts : public testing::Test {
protected:
    Accounts() {
        level.settings.network.max_players = 3;
        match.emplace(Room(scenario(), recording_to(file)));
    }

    Scenario scenario() const {
        Scenario made = scenario_of(level);
        made.setup.rules = Script{"secrets.lua", R"(
            function rubble.on_join(p) rubble.set(p, "secret", rubble.player(p).account, {to = "owner"}) end)"};
        return made;
    }

    void restart() {
        match.reset();
        match.emplace(Room(scenario(), resuming_from(file, recording_to(file))));
        if (takes_tokens) ask_for_tokens();
    }

    void ask_for_tokens() {
        takes_tokens = true;
        match->listener = Listener({.token_key = token_public_key(backend)});
        match->listener.set_unix_time(unix_time_s);
        for (const NotedToken& token : noted_tokens(match->room))
            match->listener.restore(token.use, token.is_in_play);
    }

    std::string token_for(const std::string& name) const {
        return mint_token({.expires_unix_s = unix_time_s + 30, .name = name}, backend);
    }

    Client& join(std::uint8_t key, const std::string& name = "",
                 const std::optional<std::string>& token = {}) {
        Client& client = match->join({.connect = {.token = token, .identity = Key{key}}, .name = name});
        match->run(0.2);
        return client;
    }

    static std::vector<std::string> secrets_of(const Client& client) {
        std::vector<std::string> secrets;
        for (const auto& [target, set] : client.view().attributes.sets())
            secrets.push_back(std::get<std::string>(set->values.at("secret").value));
        return secrets;
    }

    static std::vector<std::string> messages_to(Client& client) {
        std::vector<std::string> texts;
        for (const Event& event : events_of_type(client.take_events(), EventType::message))
            texts.push_back(event.text);
        return texts;
    }

    static DisconnectCode refusal_of(const Client& client) {
        return client.reason().value_or(DisconnectReason()).code;
    }

    TemporaryFolder folder;
    std::string file = folder / "match.rubble";
    TestLevel level = quarry_level();
    Key backend = random_key();
    bool takes_tokens = false;
    std::int64_t unix_time_s = 1000;
    std::optional<VirtualMatch> match;
};

TEST_F(Accounts, TheSameKeyTakesItsCharacterOverUnderAnyName) {
    Client& before = join(1, "ann");
    const std::vector<std::string> secrets = secrets_of(before);
    EXPECT_THAT(messages_to(before), IsEmpty());
    Client& after = join(1, "annie");
    EXPECT_EQ(refusal_of(before), DisconnectCode::replaced);
    EXPECT_THAT(names_in(match->simulation().view()), ElementsAre("ann"));
    EXPECT_EQ(secrets_of(after), secrets);
    EXPECT_THAT(messages_to(after), ElementsAre("You are back as ann."));
}

TEST_F(Accounts, UnnamedPlayersGetTheirOwnCharactersInAFullRoomAfterARestartInAnyOrder) {
    std::map<std::uint8_t, std::pair<std::string, std::vector<std::string>>> had;
    std::array<std::uint8_t, 3> keys{1, 2, 3};
    for (const std::uint8_t key : keys) {
        const Client& client = join(key);
        had[key] = {client.name(), secrets_of(client)};
        ASSERT_EQ(had[key].second.size(), 1U);
    }
    while (std::ranges::next_permutation(keys).found) {
        restart();
        EXPECT_EQ(refusal_of(join(4)), DisconnectCode::full);
        for (const std::uint8_t key : keys) {
            const Client& client = join(key);
            EXPECT_EQ(std::pair(client.name(), secrets_of(client)), had[key]);
        }
    }
}

TEST_F(Accounts, AStrangerWhoGivesTheNameOfSomeoneAwayGetsAnotherAndIsToldSo) {
    const std::vector<std::string> secrets = secrets_of(join(1, "ann"));
    restart();
    Client& keyed = join(2, "ann");
    Client& keyless = match->join({.name = "ann"});
    match->run(0.2);
    EXPECT_THAT(messages_to(keyed), ElementsAre("The name ann is taken, so you are ann 2."));
    EXPECT_THAT(messages_to(keyless), ElementsAre("The name ann is taken, so you are ann 3."));
    for (const Client* stranger : {&keyed, &keyless})
        EXPECT_THAT(secrets_of(*stranger), ElementsAre(testing::Ne(secrets.at(0))));
    EXPECT_EQ(secrets_of(join(1, "ann")), secrets);
}

TEST_F(Accounts, WhoeverReturnsMuchLaterHasANewCharacterAndTheSameAccount) {
    const std::vector<std::string> secrets = secrets_of(join(1, "ann"));
    restart();
    match->run(36);
    ASSERT_THAT(match->simulation().view().characters, IsEmpty());
    const Client& client = join(1, "annie");
    EXPECT_EQ(client.name(), "annie");
    EXPECT_EQ(secrets_of(client), secrets);
}

TEST_F(Accounts, ACharacterWithoutOneGoesToTheFirstPlayerOfItsNameAndIsThenTheirs) {
    match->room.submit(Join{"ann"});
    match->run(0.1);
    restart();
    EXPECT_EQ(join(1, "ann").name(), "ann");
    restart();
    EXPECT_EQ(join(2, "ann").name(), "ann 2");
    EXPECT_EQ(join(1).name(), "ann");
}

TEST_F(Accounts, ATokensNameIsTheAccountWhicheverKeyBringsIt) {
    ask_for_tokens();
    EXPECT_THAT(secrets_of(join(1, "", token_for("ada"))), ElementsAre("ada"));
    restart();
    EXPECT_EQ(join(1, "ada", token_for("")).name(), "ada 2");
    EXPECT_EQ(join(2, "", token_for("ada")).name(), "ada");
}

TEST_F(Accounts, AUsedTokenStaysItsHoldersAfterARestartEvenOnceItHasExpired) {
    ask_for_tokens();
    const std::string token = token_for("ada");
    join(1, "", token);
    restart();
    EXPECT_EQ(refusal_of(join(2, "", token)), DisconnectCode::used_token);
    unix_time_s += 3600;
    restart();
    EXPECT_EQ(refusal_of(join(2, "", token)), DisconnectCode::expired_token);
    EXPECT_EQ(join(1, "", token).name(), "ada");
}

TEST_F(Accounts, TheExpiredTokenOfSomeoneWhoLeftIsNotRevivedByARestartAndIsForgotten) {
    ask_for_tokens();
    const std::string token = token_for("ada");
    join(1, "", token).leave();
    match->run(0.2);
    restart();
    EXPECT_EQ(refusal_of(join(2, "", token)), DisconnectCode::used_token);
    unix_time_s += 3600;
    restart();
    EXPECT_EQ(refusal_of(join(1, "", token)), DisconnectCode::expired_token);
    join(3, "", token_for("bob"));
    EXPECT_EQ(noted_tokens(match->room).size(), 1U);
}

TEST_F(Accounts, WithAViewSizeOnlyThoseWithATokenMaySpectateUnlessItIsOpen) {
    Client& early = match->join({.spectate = true});
    level.settings.network.view_width = 400;
    match->room.change_level(scenario());
    match->run(0.2);
    EXPECT_EQ(refusal_of(early), DisconnectCode::token_required);
    EXPECT_EQ(refusal_of(match->join({.spectate = true})), DisconnectCode::token_required);

    level.settings.network.open_spectating = true;
    match->room.change_level(scenario());
    EXPECT_EQ(match->join({.spectate = true}).state(), ClientState::playing);
}

TEST_F(Accounts, ASpectatorWithATokenMayWatchAMatchWithAViewSize) {
    ask_for_tokens();
    level.settings.network.view_width = 400;
    match->room.change_level(scenario());
    const Client& client = match->join({.connect = {.token = token_for("")}, .spectate = true});
    match->run(0.2);
    EXPECT_EQ(client.state(), ClientState::playing);
}

}  // namespace
}  // namespace rubble
