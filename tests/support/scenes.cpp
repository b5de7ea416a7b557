#include "tests/support/scenes.h"

#include "common/core/png.h"
#include "common/core/polygon.h"

namespace rubble {
namespace {

constexpr Rect test_tile_box{0, 0, 32, 32};
constexpr std::size_t test_tile_layer = 2;

Figure flat_figure(Rect rect, Color color) {
    return {.outline = box_polygon(to_vec({rect.x, rect.y}), to_vec({rect.width, rect.height})),
            .color = color};
}

Vec2 middle_of_box(Rect box) {
    return to_vec({box.x, box.y}) + to_vec({box.width, box.height}) * 0.5F;
}

BodyShape shape_of_box(Rect box) {
    const Vec2 size = to_vec({box.width, box.height});
    return {{box_polygon(size * -0.5F, size)}};
}

Rect storm_cells(int rows) {
    return {6, 8, 28, rows};
}

}  // namespace

TestLevel::TestLevel(int width, int height) : TestLevel(Rect{0, 0, width, height}) {}

TestLevel::TestLevel(Rect bounds) {
    level.bounds = bounds;
    level.terrain = level.solid = Mask(bounds);

    Image picture(32, 32, {190, 90, 60, 255});
    for (int i = 0; i < 32; ++i)
        picture.at(i, 0) = picture.at(0, i) = picture.at(i, 16) = {230, 210, 180, 255};
    level.pictures.push_back({32, 32, encode_png(picture)});
    Mask whole(test_tile_box);
    whole.fill(test_tile_box, true);
    level.tile_kinds.push_back({{0, test_tile_box}, test_tile_box, whole, whole});

    const Rect grid{floor_div(bounds.x, 32), floor_div(bounds.y, 32), bounds.width / 32, bounds.height / 32};
    level.layers = {{.name = "terrain", .kind = LayerKind::generated, .role = Role::terrain},
                    {.name = "solid", .kind = LayerKind::generated, .role = Role::solid},
                    {.name = "tiles", .role = Role::breakable, .grid = grid}};
    level.layers[test_tile_layer].cells.resize(static_cast<std::size_t>(grid.width) * grid.height);
}

TestLevel& TestLevel::terrain(Rect rect) {
    level.terrain.fill(rect, true);
    level.layers[0].figures.push_back(flat_figure(rect, {0, 255, 0, 255}));
    return *this;
}

TestLevel& TestLevel::solid(Rect rect) {
    level.solid.fill(rect, true);
    level.layers[1].figures.push_back(flat_figure(rect, {110, 110, 120, 255}));
    return *this;
}

TestLevel& TestLevel::tiles(Rect cells) {
    Layer& layer = level.layers[test_tile_layer];
    for (int row = cells.y; row < cells.bottom(); ++row) {
        for (int column = cells.x; column < cells.right(); ++column)
            layer.cells.at(layer.cell_index({column, row})) = 1;
    }
    return *this;
}

SeesawDefinition& TestLevel::seesaw(Rect box, SeesawMode mode) {
    level.seesaws.push_back(
        {.name = "plank", .mode = mode, .pivot = middle_of_box(box), .shape = shape_of_box(box)});
    return level.seesaws.back();
}

PropDefinition& TestLevel::prop(Rect box, PropClass kind) {
    level.props.push_back(
        {.name = "box", .kind = kind, .centre = middle_of_box(box), .shape = shape_of_box(box)});
    return level.props.back();
}

MatchSetup TestLevel::setup() const {
    return {std::make_shared<const Level>(level), settings, seed};
}

TestLevel classic_level() {
    return TestLevel(550, 400).terrain({0, 200, 550, 200});
}

TestLevel storm_level(int rows) {
    return TestLevel(1280, 736)
        .solid({0, 0, 1280, 32})
        .solid({0, 0, 32, 736})
        .solid({1248, 0, 32, 736})
        .terrain({32, 640, 1216, 96})
        .tiles(storm_cells(rows));
}

Command storm_command(int rows) {
    return Shatter{storm_cells(rows)};
}

}  // namespace rubble
