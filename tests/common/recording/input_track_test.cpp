#include "common/recording/input_track.h"

#include <gmock/gmock.h>

#include "common/core/random.h"

namespace rubble {
namespace {

TEST(InputTrack, EveryCommandComesBackExactly) {
    const Input extreme{-1, true, true, true, 65535, 255, {INT32_MIN, INT32_MAX}, -1};
    const std::vector<InputTick> ticks{
        {{Join{"ann", Pixel{-3, 4}, 2, "key:01"}, Join{"bob"}, SetInput{"bob", extreme},
          SetInput{"ann", {.aim = 7}}}},
        {},
        {{SetInput{"bob", {.target = {INT32_MAX, INT32_MIN}}}, Carve{{1, -2}, 3}, Fill{{4, 5}, 6},
          Shatter{{-7, 8, 9, 10}}, Shoot{{0.1F, -0.2F}, {1e-30F, 9e9F}, 3}, Restart{},
          PlayerCommand{"bob", "buy", R"({"item":"é"})"}, Signal{"bonus"}, Leave{"ann"}}}};
    const std::vector<InputTick> back = decode_inputs(encode_inputs(ticks), 3);
    for (std::size_t tick = 0; tick < ticks.size(); ++tick)
        EXPECT_EQ(back.at(tick).commands, ticks[tick].commands);
}

TEST(InputTrack, NamesTheSubsystemWhoseHashDiffers) {
    Random random(1);
    std::vector<InputTick> ticks(3);
    for (InputTick& tick : ticks)
        std::ranges::generate(tick.hashes.subsystems, [&] { return random.next(); });
    const std::vector<InputTick> back = decode_inputs(encode_inputs(ticks), 3);
    for (std::size_t tick = 0; tick < ticks.size(); ++tick) {
        EXPECT_THAT(differing_subsystems(back[tick], ticks[tick]), testing::IsEmpty());
    }
    ticks[1].hashes[Subsystem::props] ^= 1;
    EXPECT_THAT(differing_subsystems(back[1], ticks[1]), testing::ElementsAre("props"));
    ticks[2].hashes[Subsystem::debris] ^= std::uint64_t{1} << 63;
    EXPECT_THAT(differing_subsystems(back[2], ticks[2]), testing::ElementsAre("debris"));
}

}  // namespace
}  // namespace rubble
