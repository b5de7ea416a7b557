#include "server/room/input_queue.h"

#include <gtest/gtest.h>

namespace rubble {
namespace {

TEST(InputQueue, GivesEachInputAtItsOwnTickAndIgnoresSecondThoughts) {
    InputQueue queue;
    queue.receive({.first_tick = 11, .inputs = {{.move = 1}, {.move = -1}}}, 10);
    queue.receive({.first_tick = 11, .inputs = {{.move = 0}, {.move = 0}, {.jump = true}}}, 10);
    EXPECT_EQ(queue.take(10), Input());
    EXPECT_EQ(queue.take(11).move, 1);
    EXPECT_EQ(queue.take(12).move, -1);
    EXPECT_TRUE(queue.take(13).jump);
}

TEST(InputQueue, RepeatsTheLastForTenTicksAndThenLetsGo) {
    InputQueue queue;
    queue.receive({.inputs = {{.move = 1, .aim = 7, .weapon = 2}}}, 0);
    for (Tick tick = 0; tick <= 10; ++tick) EXPECT_EQ(queue.take(tick).move, 1);
    EXPECT_EQ(queue.take(11), (Input{.aim = 7, .weapon = 2}));
}

TEST(InputQueue, PlaysALatePressOnceWithItsOwnAimAndPointer) {
    InputQueue queue;
    queue.receive({.first_tick = 5,
                   .inputs = {{.fire = true, .aim = 100, .target = {1, 2}}, {.aim = 200, .target = {3, 4}}}},
                  20);
    EXPECT_EQ(queue.take(20), (Input{.fire = true, .aim = 100, .target = {1, 2}}));
    for (Tick tick = 21; tick < 40; ++tick)
        EXPECT_EQ(queue.take(tick), (Input{.aim = 200, .target = {3, 4}}));
}

TEST(InputQueue, KeepsNothingFromFarInTheFutureButSaysHowEarlyItCame) {
    InputQueue queue;
    queue.receive({.first_tick = 500, .inputs = {{.move = 1}}}, 0);
    EXPECT_EQ(queue.take_timing(), (InputTiming{500, 0}));
    EXPECT_EQ(queue.take(500), Input());
}

}  // namespace
}  // namespace rubble
