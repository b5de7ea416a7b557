#include <algorithm>

#include "common/core/random.h"
#include "server/content/level/object_steps.h"

namespace rubble {
namespace {

Color brick_shade(Color color, int percent) {
    const auto channel = [&](int value) {
        const int shaded =
            percent <= 100 ? value * percent / 100 : value + (255 - value) * (percent - 100) / 100;
        return static_cast<std::uint8_t>(shaded);
    };
    return {channel(color.red), channel(color.green), channel(color.blue), color.alpha};
}

}  // namespace

Image brick_picture(int width, int height, Color color) {
    // An even number of courses keeps the bond going from one tile into the next.
    const int courses = height < 8 ? 1 : std::max(1, height / 16) * 2;
    const int bricks = std::max(1, width / 16);
    Image image(width, height);
    Random grain(1);
    for (int y = 0; y < height; ++y) {
        const auto course_at = [&](int row) { return (row + height) * courses / height; };
        const int course = course_at(y);
        const int shift = width + course % 2 * width / bricks / 2;
        for (int x = 0; x < width; ++x) {
            const auto brick_at = [&](int column) { return (column + shift) * bricks / width; };
            const int brick = brick_at(x);
            int percent = Random(course * 31 + brick % bricks).integer(88, 106);
            percent += grain.integer(-3, 3);
            if (course_at(y - 1) != course || brick_at(x - 1) != brick) percent += 14;
            if (course_at(y + 2) != course || brick_at(x + 2) != brick) percent -= 14;
            if (course_at(y + 1) != course || brick_at(x + 1) != brick) percent = 48;
            image.at(x, y) = brick_shade(color, percent);
        }
    }
    return image;
}

}  // namespace rubble
