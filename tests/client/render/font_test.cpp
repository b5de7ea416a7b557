#include "client/render/font.h"

#include <algorithm>

#include <gtest/gtest.h>

namespace rubble {
namespace {

class Lettering : public testing::Test {
protected:
    Surface drawn(std::string_view text, const TextStyle& style = {.size = 40, .rim = rgb(0, 0)}) {
        Surface surface(400, 200);
        font.draw(Pen(surface), {style.align == Align::left ? 10.0F : 200.0F, 100}, text, style);
        return surface;
    }

    static Rect inked(const Surface& surface) {
        Rect box;
        for (int i = 0; i < std::ssize(surface.pixels); ++i) {
            if (surface.pixels[i] != 0) box = enclosing(box, {i % surface.width, i / surface.width, 1, 1});
        }
        return box;
    }

    /// The runs of columns that have ink, from the left.
    std::vector<int> stroke_widths(std::string_view text) {
        const Surface surface = drawn(text);
        std::vector<int> widths{0};
        for (int x = 0; x < surface.width; ++x) {
            bool has_ink = false;
            for (int y = 0; y < surface.height; ++y) has_ink |= surface.row(y)[x] >= 0x80000000;
            widths.back() += has_ink ? 1 : 0;
            if (!has_ink && widths.back() > 0) widths.push_back(0);
        }
        widths.pop_back();
        return widths;
    }

    Font font;
};

TEST_F(Lettering, ArabicLettersJoinUnlessANonJoinerPartsThem) {
    EXPECT_EQ(stroke_widths("سمس").size(), 1U);
    EXPECT_EQ(stroke_widths("سم\u200Cس").size(), 2U);
}

TEST_F(Lettering, HebrewRunsFromTheRightAndTakesItsPunctuationAlong) {
    // A wide letter, a narrow one, and a full stop.
    const std::vector<int> widths = stroke_widths("םו.");
    ASSERT_EQ(widths.size(), 3U);
    EXPECT_GT(widths[2], 2 * std::max(widths[0], widths[1]));
}

TEST_F(Lettering, JoinedEmojiAreOnePictureInTheirOwnColours) {
    EXPECT_NEAR(font.width("👩\u200D🚀", 40), font.width("🚀", 40), 1);
    const auto is_red = [](Ink ink) { return (ink & 0xFF) > 200 && (ink >> 16 & 0xFF) < 100; };
    EXPECT_GT(std::ranges::count_if(drawn("🍎").pixels, is_red), 300);
}

TEST_F(Lettering, TextLiesWhereItWasMeasuredInItsColourAndRim) {
    const TextStyle style{.size = 40, .color = rgb(0xFF8000), .align = Align::centre, .rim = rgb(0x0000FF)};
    const Surface surface = drawn("HIGH", style);
    const Rect box = inked(surface);
    EXPECT_NEAR(box.width, font.width("HIGH", 40), 8);
    EXPECT_NEAR(box.x + box.right(), 400, 2);
    EXPECT_NEAR(box.y + box.bottom(), 200, 2);
    EXPECT_GT(std::ranges::count(surface.pixels, ink_of(style.color)), 500);
    EXPECT_GT(std::ranges::count(surface.pixels, ink_of(style.rim)), 100);
}

TEST_F(Lettering, AnyBytesKeepToTheirWidthAndTheirLine) {
    std::string stacked = "a long tail with marks";
    for (int i = 0; i < 200; ++i) stacked += "\u0301";
    for (const char* text : {"Жанна Ωμέγα and a tail", "\xFF\x80\x1B[2J\n<b>and a tail", stacked.c_str()}) {
        const Rect box = inked(drawn(text, {.max_width = 100}));
        EXPECT_NEAR(box.right(), 110, 4) << text;
        EXPECT_LT(box.height, 28) << text;
    }
    EXPECT_TRUE(inked(drawn("")).empty());
}

TEST_F(Lettering, ALineLooksTheSameAfterTheCacheHasTurnedOver) {
    const Surface first = drawn("Mo");
    for (int i = 0; i < 60; ++i) {
        drawn(std::to_string(1000 + i), {.size = 300, .rim = rgb(0, 0)});
        if (i % 25 == 0) {
            EXPECT_EQ(drawn("Mo").pixels, first.pixels);
        }
    }
    EXPECT_EQ(drawn("Mo").pixels, first.pixels);
}

}  // namespace
}  // namespace rubble
