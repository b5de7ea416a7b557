#include "server/replication/snapshot_feed.h"

#include <gmock/gmock.h>

#include "client/core/body_store.h"
#include "tests/support/restless_view.h"

namespace rubble {
namespace {

using Sent = std::pair<MessageId, Bytes>;

/// A feed and the store that it fills, with messages carried by hand.
struct FedStore {
    explicit FedStore(Encoding encoding = Encoding::packed, bool takes_unacked_baselines = false)
        : feed(encoding, takes_unacked_baselines) {}

    std::vector<Sent> send(GroupHistory& history, std::size_t budget = 1 << 20, Pixel focus = {}) {
        std::vector<Sent> messages;
        feed.send(history, {.tick = history.tick()}, {focus}, budget, [&](ByteView message) {
            EXPECT_LE(message.size(), max_unreliable_bytes);
            return messages.emplace_back(next_id++, Bytes(message.begin(), message.end())).first;
        });
        return messages;
    }

    void deliver(const Sent& message) {
        EXPECT_TRUE(store.add(decode_snapshot(message.second)));
        feed.note_delivered(message.first);
    }

    View newest(Tick tick) {
        store.show(tick + 100);
        View view = store.shown();
        view.tick = tick;
        return view;
    }

    SnapshotFeed feed;
    BodyStore store{codec_setup()};
    MessageId next_id = 0;
};

/// Bursts that all move each tick, 1,000 px apart.
View bursts_in_a_row(Tick tick, std::uint32_t count) {
    View view{.tick = tick, .characters = {{.state = {.centre = {static_cast<int>(tick), 0}}}}};
    Random random(tick);
    for (std::uint32_t id = 0; id < count; ++id) {
        BurstView& burst = view.bursts.emplace_back(BurstView{id});
        for (std::uint8_t part = 0; part < 36; ++part) {
            burst.blocks.push_back({static_cast<int>(id) * 8000 + random.integer(0, 99), 0, 0, part});
        }
    }
    return view;
}

TEST(SnapshotFeed, AllArrivesThroughLossReorderingAndATightBudget) {
    for (int seed = 0; seed < 9; ++seed) {
        GroupHistory history(codec_setup());
        FedStore client(seed % 3 == 0 ? Encoding::plain : Encoding::packed, seed % 3 == 1);
        RestlessView views(seed, 0.02);
        Random random(seed);
        std::vector<Sent> under_way;
        View view;
        for (int i = 0; i < 180; ++i) {
            // The bodies rest for the second half.
            if (i < 90) view = views.next();
            view.tick = std::max(view.tick, history.tick() + 1);
            history.record(view);
            std::ranges::copy(client.send(history, i < 90 ? 2500 : 20'000), std::back_inserter(under_way));
            std::erase_if(under_way, [&](const Sent& message) {
                if (!random.chance(0.2)) return false;
                if (random.chance(0.7)) client.deliver(message);
                return true;
            });
        }
        EXPECT_TRUE(client.newest(view.tick) == view) << "seed " << seed;
    }
}

TEST(SnapshotFeed, ClientsThatHoldTheSameBaselinesShareOneEncoding) {
    const auto encodings_for = [](int count) {
        GroupHistory history(codec_setup());
        std::deque<FedStore> clients(count);
        for (Tick tick = 2; tick < 40; tick += 2) {
            history.record(bursts_in_a_row(tick, 5));
            for (FedStore& client : clients) {
                for (const Sent& message : client.send(history)) client.deliver(message);
            }
        }
        return history.encodings_made();
    };
    EXPECT_EQ(encodings_for(16), encodings_for(1));
}

TEST(SnapshotFeed, InAStormClientsAtManyDistancesMakeDoWithAFewEncodings) {
    constexpr std::uint32_t bursts = 140;
    GroupHistory history(codec_setup());
    std::deque<FedStore> clients(8);
    std::vector<std::deque<std::vector<Sent>>> under_way(clients.size());
    for (Tick tick = 2; tick <= 30; tick += 2) {
        history.record(bursts_in_a_row(tick, bursts));
        const std::uint64_t before = history.encodings_made();
        for (std::size_t i = 0; i < clients.size(); ++i) {
            under_way[i].push_back(clients[i].send(history));
            if (under_way[i].size() <= i) continue;
            for (const Sent& message : under_way[i].front()) clients[i].deliver(message);
            under_way[i].pop_front();
        }
        EXPECT_LE(history.encodings_made() - before, 3 * bursts + clients.size());
    }
}

/// A client whose acks take `delay` snapshots. Each snapshot is one datagram.
struct DistantStore : FedStore {
    DistantStore(bool takes_unacked_baselines, std::size_t its_delay)
        : FedStore(Encoding::packed, takes_unacked_baselines), delay(its_delay) {}

    /// Returns how old the debris is that the client then has.
    Tick play(GroupHistory& history, bool is_lost = false) {
        const Sent message = send(history).at(0);
        if (!is_lost) {
            EXPECT_TRUE(store.add(decode_snapshot(message.second)));
        }
        acks.push_back(is_lost ? std::nullopt : std::optional(message.first));
        if (acks.size() > delay) {
            if (acks.front()) feed.note_delivered(*acks.front());
            acks.pop_front();
        }
        return history.tick() - store.newest({GroupKind::burst, 0})->tick;
    }

    std::size_t delay;
    std::deque<std::optional<MessageId>> acks;
};

TEST(SnapshotFeed, OnCleanLinksClientsAtAnyDistanceShareOneEncodingOfDebris) {
    GroupHistory history(codec_setup());
    std::deque<DistantStore> clients;
    for (std::size_t delay = 0; delay < 8; ++delay) clients.emplace_back(true, delay);
    for (Tick tick = 2; tick <= 60; tick += 2) {
        history.record(View{.tick = tick, .bursts = bursts_in_a_row(tick, 3).bursts});
        for (DistantStore& client : clients) EXPECT_EQ(client.play(history), 0U);
    }
    EXPECT_EQ(history.encodings_made(), 30U * 3);
}

TEST(SnapshotFeed, TheFirstLossHoldsUpDebrisForARoundTripAndTheNextDoNot) {
    GroupHistory history(codec_setup());
    DistantStore trusted(true, 3);
    DistantStore released(false, 3);
    std::map<Tick, Tick> ages;
    for (Tick tick = 2; tick <= 520; tick += 2) {
        history.record(bursts_in_a_row(tick, 1));
        const bool is_lost = tick == 20 || tick == 100 || tick == 500;
        if (const Tick age = trusted.play(history, is_lost)) ages[tick - age] = age;
        EXPECT_EQ(released.play(history, is_lost), is_lost ? 2U : 0U);
    }
    EXPECT_EQ(ages, (std::map<Tick, Tick>{{18, 10}, {98, 2}, {498, 10}}));
    EXPECT_TRUE(trusted.newest(520).bursts == bursts_in_a_row(520, 1).bursts);
}

TEST(SnapshotFeed, DebrisThatOvertakesItsBaselineWaitsForIt) {
    GroupHistory history(codec_setup());
    FedStore client(Encoding::packed, true);
    std::vector<Sent> messages;
    for (Tick tick = 2; tick <= 8; tick += 2) {
        history.record(bursts_in_a_row(tick, 1));
        messages.push_back(client.send(history).at(0));
    }
    for (const int place : {3, 0, 2, 1}) client.deliver(messages[place]);
    EXPECT_TRUE(client.newest(8).bursts == bursts_in_a_row(8, 1).bursts);
}

TEST(SnapshotFeed, DebrisThatWaitedTooLongForItsBaselineIsSentAgain) {
    GroupHistory history(codec_setup());
    FedStore client(Encoding::packed, true);
    std::vector<Sent> messages;
    View view;
    for (Tick tick = 2; tick <= 110; tick += 2) {
        if (tick <= 4) view = bursts_in_a_row(tick, 1);
        view.tick = tick;
        history.record(view);
        messages.push_back(client.send(history).at(0));
    }
    for (const int place : {1, 54, 0}) client.store.add(decode_snapshot(messages[place].second));
    ASSERT_FALSE(client.newest(110).bursts == view.bursts);
    for (const int place : {0, 1}) client.feed.note_delivered(messages[place].first);

    view.tick = 112;
    history.record(view);
    client.deliver(client.send(history).at(0));
    EXPECT_TRUE(client.newest(112).bursts == view.bursts);
}

TEST(BodyStore, GivesUpOnceTooMuchWaitsForBaselines) {
    BodyStore store(codec_setup());
    Snapshot snapshot{{.tick = 10}, Encoding::packed};
    for (std::uint32_t id = 0; id < 1 << 14; ++id) snapshot.groups.push_back({{GroupKind::burst, id}, {2}});
    EXPECT_TRUE(store.add(snapshot));
    snapshot.header.tick = 12;
    EXPECT_FALSE(store.add(snapshot));
    snapshot.header.tick = 110;
    EXPECT_TRUE(store.add(snapshot)) << "those from before have expired";
}

/// Twelve clients in a storm, each with room for a different part of it. Every third takes only acknowledged
/// baselines, if `is_mixed`.
class ThinCrowd {
public:
    static constexpr std::uint32_t bursts = 60;

    explicit ThinCrowd(bool is_mixed) {
        for (int i = 0; i < 12; ++i) clients.emplace_back(Encoding::packed, !is_mixed || i % 3 != 0);
        under_way_.resize(clients.size());
    }

    /// One snapshot. Each message takes one snapshot, or up to `most_delay`, and a loss is noticed after six.
    void play(bool moves, double loss = 0, int most_delay = 1) {
        const Tick tick = history.tick() + 2;
        if (moves) view = bursts_in_a_row(tick, bursts);
        view.tick = tick;
        truth_[tick] = view.bursts;
        history.record(view);
        for (std::size_t i = 0; i < clients.size(); ++i) {
            std::erase_if(under_way_[i], [&](const Flight& flight) {
                if (flight.arrives_at == tick)
                    flight.message ? clients[i].deliver(*flight.message) : clients[i].feed.note_loss();
                return flight.arrives_at == tick;
            });
            for (const Sent& message :
                 clients[i].send(history, 1400 + 70 * i, {5000 * static_cast<int>(i), 0})) {
                under_way_[i].push_back(random_.chance(loss)
                                            ? Flight{tick + 12}
                                            : Flight{tick + 2 * random_.integer(1, most_delay), message});
            }
        }
    }

    /// The age of the oldest burst that any client has. Each must be just what the server had then.
    Tick worst_age() const {
        Tick worst = 0;
        for (const FedStore& client : clients) {
            for (std::uint32_t id = 0; id < bursts; ++id) {
                const Sample* sample = client.store.newest({GroupKind::burst, id});
                worst = std::max(worst, view.tick - (sample != nullptr ? sample->tick : 0));
                EXPECT_TRUE(sample == nullptr || sample->bodies->bursts.at(0) == truth_.at(sample->tick)[id]);
            }
        }
        return worst;
    }

    GroupHistory history{codec_setup()};
    std::deque<FedStore> clients;
    View view;

private:
    struct Flight {
        Tick arrives_at = 0;
        std::optional<Sent> message;
    };

    Random random_{1};
    std::vector<std::vector<Flight>> under_way_;
    std::map<Tick, std::vector<BurstView>> truth_;
};

TEST(SnapshotFeed, ACrowdThatIsShortOfRoomSharesOneEncodingAndNoBurstIsLeftBehind) {
    ThinCrowd crowd(false);
    for (int i = 0; i < 24; ++i) crowd.play(true);
    const std::uint64_t before = crowd.history.encodings_made();
    for (int i = 0; i < 16; ++i) crowd.play(true);
    EXPECT_LE((crowd.history.encodings_made() - before) / 16, ThinCrowd::bursts + 5);
    EXPECT_THAT(crowd.worst_age(), testing::AllOf(testing::Gt(4U), testing::Le(32U)));
}

TEST(SnapshotFeed, ACrowdEndsWithEveryBlockAfterLossReorderingAndAnOutage) {
    ThinCrowd crowd(true);
    const auto play = [&](int snapshots, bool moves, double loss, int most_delay) {
        for (int i = 0; i < snapshots; ++i) crowd.play(moves, loss, most_delay);
        return crowd.worst_age();
    };
    play(12, true, 0, 1);
    ASSERT_TRUE(crowd.history.is_crowded());
    play(10, true, 1, 1);
    EXPECT_LE(play(20, true, 0, 1), 32U);
    play(12, true, 0.2, 4);
    play(50, false, 0.2, 4);
    for (FedStore& client : crowd.clients)
        EXPECT_TRUE(client.newest(crowd.view.tick).bursts == crowd.view.bursts);
}

TEST(TemporalLayers, ASampleHangsFromItsParentAndItsForebears) {
    TemporalLayers layers(30);
    for (Tick tick = 2; tick < 96; tick += 2) layers.advance(tick);
    std::vector<BaselineAges> ages;
    for (Tick tick = 96; tick < 112; tick += 2) {
        layers.advance(tick);
        const TemporalLayers::Layer& layer = layers.at(0);
        BaselineAges& found = ages.emplace_back();
        for (std::uint8_t age = 1, count = 0; age <= 18; ++age) {
            if (layer.forebears.has(tick - age)) found[count++] = age;
        }
        EXPECT_EQ(layer.span, found[0]);
        EXPECT_EQ(layer.is_base, tick == 96);
        EXPECT_TRUE(layer.forebears.has(64));
    }
    EXPECT_EQ(ages,
              (std::vector<BaselineAges>{{16}, {2, 18}, {4}, {2, 6}, {8}, {2, 10}, {4, 12}, {2, 6, 14}}));
}

TEST(SnapshotFeed, OnAThinLinkCharactersAlwaysGoAndNearDebrisGoesMoreOftenThanFar) {
    GroupHistory history(codec_setup());
    FedStore client;
    std::map<GroupKey, int> times_sent;
    for (Tick tick = 1; tick <= 200; ++tick) {
        history.record(bursts_in_a_row(tick, 8));
        for (const Sent& message : client.send(history, 350, {7000, 0})) {
            for (const GroupRecord& group : decode_snapshot(message.second).groups) ++times_sent[group.key];
            client.deliver(message);
        }
    }
    const int nearest = times_sent[{GroupKind::burst, 7}];
    const int furthest = times_sent[{GroupKind::burst, 0}];
    EXPECT_EQ(times_sent[GroupKey()], 200);
    EXPECT_GT(furthest, 3);
    EXPECT_GT(nearest, 4 * furthest);
}

TEST(SnapshotFeed, WhatRestsOrIsGoneCostsNothingOnceItIsAcknowledged) {
    GroupHistory history(codec_setup());
    FedStore client;
    View view = bursts_in_a_row(1, 3);
    std::vector<std::size_t> groups_sent;
    for (; view.tick <= 4; ++view.tick) {
        if (view.tick == 3) view.bursts.pop_back();
        history.record(view);
        const Sent message = client.send(history).at(0);
        groups_sent.push_back(decode_snapshot(message.second).groups.size());
        client.deliver(message);
    }
    EXPECT_THAT(groups_sent, testing::ElementsAre(4, 1, 2, 1));
}

TEST(SnapshotFeed, StopsGrowingForAClientThatAcknowledgesNothing) {
    GroupHistory history(codec_setup());
    FedStore client;
    std::size_t groups = 0;
    for (Tick tick = 1; tick <= 40; ++tick) {
        View view{.tick = tick};
        for (std::uint32_t i = 0; i < 200; ++i) view.bursts.push_back({.id = tick * 200 + i, .blocks = {{}}});
        history.record(view);
        groups = 0;
        for (const Sent& message : client.send(history))
            groups += decode_snapshot(message.second).groups.size();
    }
    EXPECT_LT(groups, 4096U + 400);
}

}  // namespace
}  // namespace rubble
