#include "common/net/network_simulator.h"

#include <gmock/gmock.h>

#include "common/core/error.h"
#include "common/net/byte_io.h"
#include "common/net/rates.h"

namespace rubble {

namespace {

struct Crossing {
    int number = 0;
    double delay_ms = 0;
    bool intact = true;
};

/// Sends 10,000 numbered packets of 125 bytes, one each millisecond.
std::vector<Crossing> cross_link(std::string_view conditions) {
    const auto numbered = [](int number) {
        Bytes bytes;
        put_fields(bytes, number);
        bytes.resize(125 - 28);
        return bytes;
    };
    NetworkSimulator link(parse_network_conditions(conditions), {});
    for (int number = 0; number < 10'000; ++number) {
        link.send({{ipv4_address({}), static_cast<std::uint16_t>(number)}, numbered(number)},
                  Instant(std::chrono::milliseconds(number)));
    }
    std::vector<Crossing> crossings;
    while (const std::optional<Instant> time = link.next_arrival()) {
        const Datagram datagram = *link.receive(*time);
        const int number = datagram.peer.port;
        crossings.push_back(
            {number, to_seconds(*time - Instant()) * 1e3 - number, datagram.bytes == numbered(number)});
    }
    return crossings;
}

template <typename Predicate>
double count_neighbours(const std::vector<Crossing>& crossings, Predicate matches) {
    double count = 0;
    for (std::size_t at = 1; at < crossings.size(); ++at)
        count += matches(crossings[at].number - crossings[at - 1].number);
    return count;
}

}  // namespace

TEST(NetworkSimulator, DelaysByHalfTheRoundTripGiveOrTakeHalfTheJitter) {
    const auto [least, most] = std::ranges::minmax(cross_link("rtt=200, Jitter=50"), {}, &Crossing::delay_ms);
    EXPECT_NEAR(least.delay_ms, 75, 0.5);
    EXPECT_NEAR(most.delay_ms, 125, 0.5);
}

TEST(NetworkSimulator, LosesItsShareAloneOrInBursts) {
    EXPECT_NEAR(cross_link("loss=20").size(), 8000, 150);
    const auto bursty = cross_link("loss=20,burst=10");
    EXPECT_NEAR(bursty.size(), 8000, 500);
    EXPECT_NEAR(count_neighbours(bursty, [](int step) { return step > 1; }), 200, 40);
}

TEST(NetworkSimulator, DuplicatesReordersAndCorruptsItsShare) {
    EXPECT_NEAR(cross_link("duplicate=5").size(), 10'500, 80);
    EXPECT_NEAR(count_neighbours(cross_link("reorder=5"), [](int step) { return step < 0; }), 500, 80);
    EXPECT_NEAR(std::ranges::count(cross_link("corrupt=5"), false, &Crossing::intact), 500, 80);
}

TEST(NetworkSimulator, KeepsToItsMtuBandwidthAndBlackout) {
    EXPECT_EQ(cross_link("mtu=124").size(), 0U);
    EXPECT_EQ(cross_link("mtu=125").size(), 10'000U);
    const auto thin = cross_link("bandwidth=250,queue=100");
    EXPECT_NEAR(thin.size(), 2525, 2);
    EXPECT_NEAR(thin.back().delay_ms, 100, 5);
    EXPECT_EQ(cross_link("blackout=5,blackout_at=2").size(), 5000U);
}

TEST(NetworkSimulator, TheSeedFixesWhatHappens) {
    EXPECT_EQ(cross_link("loss=50,seed=3").size(), cross_link("loss=50,seed=3").size());
    EXPECT_NE(cross_link("loss=50,seed=3").size(), cross_link("loss=50,seed=4").size());
}

TEST(NetworkSimulator, BadConditionsAreNamed) {
    EXPECT_THAT([] { parse_network_conditions("los=5"); },
                testing::ThrowsMessage<InputError>(testing::HasSubstr("\"loss\"")));
    for (const char* text : {"loss", "loss=101", "loss=nan", "rtt=-1", "rtt=1s"}) {
        EXPECT_THROW(parse_network_conditions(text), InputError) << text;
    }
}

TEST(Address, SplitsAsPeopleTypeIt) {
    const auto split = [](std::string_view text) {
        const HostPort parts = split_host_port(text);
        return fmt::format("{} {}", parts.host, parts.port);
    };
    EXPECT_EQ(split("example.org:80"), "example.org 80");
    EXPECT_EQ(split("[::1]:80"), "::1 80");
    EXPECT_EQ(split("::1"), "::1 7777");
    EXPECT_EQ(split("[::1]"), "::1 7777");
    EXPECT_EQ(split(":0"), " 0");
    for (const char* text : {"host:", "host:65536", "host:-1", "host:8o"})
        EXPECT_THROW(split(text), InputError) << text;
    EXPECT_EQ(endpoint_text({*parse_address("::ffff:192.0.2.1"), 5}), "192.0.2.1:5");
    EXPECT_EQ(endpoint_text({*parse_address("2001:DB8::1"), 5}), "[2001:db8::1]:5");
}

}  // namespace rubble
