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
    EXPECT_TRUE(trusted.newest(520) == bursts_in_a_row(520, 1));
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
    EXPECT_TRUE(client.newest(8) == bursts_in_a_row(8, 1));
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
