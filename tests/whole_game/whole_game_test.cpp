// Every feature at once: each test plays the random match of a seed, and checks it at every tick.
// RUBBLE_SEEDS=FIRST-LAST chooses other seeds, and tests/scripts/whole-game.sh runs thousands.

#include <cstdlib>
#include <ctime>
#include <filesystem>
#include <fstream>

#include <fmt/format.h>
#include <gtest/gtest.h>

#include "common/world/cues.h"
#include "server/tools/verifier.h"
#include "tests/support/process.h"
#include "tests/support/virtual_match.h"
#include "tests/whole_game/invariants.h"
#include "tests/whole_game/random_match.h"

namespace rubble {
namespace {

/// The longest is a seesaw that is nearly balanced, and creeps from one stop to the other.
constexpr Tick time_to_rest = ticks_in(240);

auto chosen_seeds() {
    const char* given = std::getenv("RUBBLE_SEEDS");
    // In 163, friction locks a wedged body. In 4302, a piece rocks against a character's feet.
    if (given == nullptr) return testing::ValuesIn(std::vector{1, 2, 3, 163, 4302});
    const std::string range = given;
    std::vector<int> seeds;
    for (int seed = std::stoi(range); seed <= std::stoi(range.substr(range.find('-') + 1)); ++seed)
        seeds.push_back(seed);
    return testing::ValuesIn(seeds);
}

class WholeGame : public testing::TestWithParam<int> {
protected:
    /// Leaves the match as a scenario that ends at the tick that failed, and prints that too.
    void TearDown() override {
        if (!HasFailure()) return;
        const std::string ended = fmt::format("ticks = {}\n{}", tick, text);
        const auto path = std::filesystem::absolute(fmt::format("whole-game-{}.toml", GetParam()));
        std::ofstream(path) << ended;
        fmt::print("Play it with: rubble-replay run {} --record failure.rubble\n{}", path.string(), ended);
    }

    /// The line that whole-game.sh looks for.
    std::string breach(std::string_view law) const {
        return fmt::format("\nseed {} breaks \"{}\" at tick {}", GetParam(), law, tick);
    }

    /// Moves on a tick, and gives the commands of that step.
    std::vector<Command> next_commands() {
        std::vector<Command> commands;
        for (const TimedCommand& timed :
             std::ranges::equal_range(scenario.commands, tick++, {}, &TimedCommand::tick))
            commands.push_back(timed.command);
        return commands;
    }

    void play_with_clients(bool has_view_size);

    const TemporaryFolder folder;
    const std::string text = random_scenario(GetParam());
    Scenario scenario = load_scenario(folder.write("match.toml", text));
    Tick tick = 0;
};

INSTANTIATE_TEST_SUITE_P(Seeds, WholeGame, chosen_seeds(), testing::PrintToStringParamName());

TEST_P(WholeGame, KeepsItsInvariantsAndComesToRest) {
    Simulation simulation(scenario.setup);
    Invariants invariants(simulation);
    // A lift never stops, and nor does what it carries or knocks.
    const bool has_lift = std::ranges::any_of(scenario.setup.level->seesaws,
                                              [](const SeesawDefinition& one) { return !one.path.empty(); });
    const Tick last_tick = calm_tick + (has_lift ? ticks_in(2) : time_to_rest);
    std::pair<std::clock_t, Tick> slowest;
    while (tick < last_tick && !HasFailure() && (tick <= calm_tick || !invariants.still_moving().empty())) {
        const std::vector<Command> commands = next_commands();
        const std::clock_t began = std::clock();
        simulation.step(commands);
        slowest = std::max(slowest, std::pair(std::clock() - began, tick));
        for (const std::string& broken : invariants.check(commands)) ADD_FAILURE() << breach(broken);
    }
    if (!HasFailure() && !has_lift && !invariants.still_moving().empty())
        ADD_FAILURE() << breach("all comes to rest: " + invariants.still_moving());
    fmt::print("{:.1f} ms for tick {} of seed {}\n",
               1e3 * static_cast<double>(slowest.first) / CLOCKS_PER_SEC, slowest.second, GetParam());
}

TEST_P(WholeGame, SavedAndLoadedAtEveryTickHasTheHashesOfAnUnbrokenRun) {
    Simulation unbroken(scenario.setup);
    Simulation reloaded(scenario.setup);
    while (tick < calm_tick + ticks_in(1)) {
        reloaded = Simulation(scenario.setup, reloaded.checkpoint().encode(), Restore::exact);
        const std::vector<Command> commands = next_commands();
        unbroken.step(commands);
        reloaded.step(commands);
        for (std::size_t i = 0; i < subsystem_names.size(); ++i) {
            ASSERT_TRUE(reloaded.hashes().subsystems[i] == unbroken.hashes().subsystems[i])
                << breach(fmt::format("a checkpoint is exact: the hash of {}", subsystem_names[i]));
        }
        ASSERT_TRUE(std::ranges::equal(reloaded.events(), unbroken.events()))
            << breach("a checkpoint is exact: events");
    }
}

std::array<std::uint64_t, 3> ground_checksums(const World& world) {
    return {world.terrain_checksum(), world.tiles_checksum(), world.pieces_checksum()};
}

Vec2 place_of(const auto& body)
    requires requires { body.pose; }
{
    return body.pose.position();
}
Vec2 place_of(const CharacterView& character) {
    return to_vec(character.state.centre);
}
Vec2 place_of(const ProjectileView& shot) {
    return to_vec(shot.position) * (1.0F / subpixels_per_px);
}
Vec2 place_of(const JointView& joint) {
    return to_vec(joint.a) * (1.0F / subpixels_per_px);
}

/// A client has all that is within 200 px of a point, and nothing that the server does not have.
template <typename Thing>
void expect_those_in_sight(const std::vector<Thing>& seen, const std::vector<Thing>& all, Pixel focus) {
    for (const Thing& thing : seen) EXPECT_NE(std::ranges::find(all, thing), all.end()) << thing.id;
    for (const Thing& thing : all) {
        const bool is_near = length(place_of(thing) - to_vec(focus)) < 200;
        EXPECT_TRUE(!is_near || std::ranges::find(seen, thing) != seen.end()) << thing.id;
    }
}

void expect_agreement_in_sight(const View& seen, const View& real, Pixel focus) {
    expect_those_in_sight(seen.props, real.props, focus);
    expect_those_in_sight(seen.pieces, real.pieces, focus);
    expect_those_in_sight(seen.npcs, real.npcs, focus);
    expect_those_in_sight(seen.projectiles, real.projectiles, focus);
    expect_those_in_sight(seen.joints, real.joints, focus);
    std::vector<CharacterView> in_sight = seen.characters;
    std::erase_if(in_sight, [](const CharacterView& one) { return one.out_of_sight; });
    expect_those_in_sight(in_sight, real.characters, focus);
    EXPECT_TRUE(seen.values == real.values && seen.attributes == real.attributes && seen.round == real.round);
}

void expect_agreement(const View& seen, View real, std::string_view viewer) {
    const CueTable cues = real.cues;
    for (const SharedCue& cue : cues.all()) {
        if (!cue->key.viewer.empty() && cue->key.viewer != viewer) real.cues.erase(cue->key);
    }
    EXPECT_TRUE(seen == real) << viewer;
}

void WholeGame::play_with_clients(bool has_view_size) {
    const std::string path = folder / "match.rubble";
    const auto next_file = [&] {
        return RecordingTarget{[&] { return OutputFile(path, OutputFile::Opening::create); },
                               {.wait_for_disk = true}};
    };
    // With a view size, about half of the room is in sight at a time.
    NetworkSettings& network = scenario.setup.settings.network;
    network.view_width = network.view_height = has_view_size ? 16 : 0;
    network.open_spectating = true;
    scenario.ticks = calm_tick;
    {
        VirtualMatch match(Room(scenario, {{next_file}}), GetParam());
        Client& player = match.connect({.name = "dee"}, "rtt=80,jitter=20,loss=5");
        match.connect({.spectate = true}, "rtt=120,jitter=20,loss=5,reorder=5");
        Fidget fidget(GetParam());
        Random random(GetParam());
        Pixel focus;
        std::map ground_by_edits{std::pair(0U, ground_checksums(match.simulation().world()))};
        while (!match.room.stopped()) {
            if (tick == calm_tick / 2)
                match.connect({.spectate = true, .encoding = Encoding::plain}, "rtt=40");
            if (tick % ticks_in(1) == 0) focus = {random.integer(0, 640), random.integer(0, 480)};
            for (Client& client : match.clients) client.set_focus(focus);
            player.set_input(fidget.fight(player, 40, 600));
            match.tick();
            tick = match.simulation().tick();
            ground_by_edits[match.simulation().view().edit_count] =
                ground_checksums(match.simulation().world());
            // A player's ground also has the carves that it foresees.
            for (const Client& client : match.clients) {
                if (&client == &player || !client.has_match()) continue;
                ASSERT_EQ(ground_checksums(client.world()), ground_by_edits.at(client.view().edit_count))
                    << breach("clients agree on the ground");
            }
        }
        ASSERT_TRUE(
            match.run_until([&] { return std::ranges::all_of(match.clients, &Client::finished); }, 10));
        SCOPED_TRACE(breach("clients agree"));
        for (const Client& client : match.clients) {
            EXPECT_EQ(client.final_hash(), match.simulation().hashes().whole());
            EXPECT_TRUE(match.has_servers_ground(client));
            const View& real = match.simulation().view();
            if (!has_view_size) {
                expect_agreement(client.view(), real, &client == &player ? "dee" : "");
            } else if (&client != &player) {
                // The player's sight goes with their character or their camera, and not with the focus.
                expect_agreement_in_sight(client.view(), real, focus);
            }
        }
        EXPECT_NE(character_named(match.simulation().view(), "dee"), nullptr);
        EXPECT_EQ(match.room.stats().repairs, 0U);
    }
    const Verdict verdict = verify_recording(RecordingFile(path));
    EXPECT_EQ(verdict.answer, Answer::matched) << breach("the recording verifies: " + verdict.text);
    EXPECT_EQ(verdict.tick, calm_tick);
}

TEST_P(WholeGame, ItsClientsAgreeAndItsRecordingVerifies) {
    play_with_clients(false);
}

TEST_P(WholeGame, ItsClientsAgreeOnWhatIsInSight) {
    play_with_clients(true);
}

}  // namespace
}  // namespace rubble
