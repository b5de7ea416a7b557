#include <fmt/core.h>

#include "client/render/palette.h"
#include "client/render/passes.h"

namespace rubble {
namespace {

constexpr std::size_t max_leaders = 5;
constexpr float score_row_height = 22;

std::vector<const CharacterView*> ranked(const View& view) {
    std::vector<const CharacterView*> players;
    players.reserve(view.characters.size());
    for (const CharacterView& character : view.characters) players.push_back(&character);
    std::ranges::sort(players, {}, [](const CharacterView* player) {
        return std::tuple(-std::int64_t{player->score}, player->deaths, player->slot);
    });
    return players;
}

void draw_score_row(const Hud& hud, const Scene& scene, const CharacterView& player, Vec2 at, float width) {
    const Color color = player.slot == scene.slot ? accent_color : white;
    hud.pen.disc(at + Vec2{5, 0}, 5, color_of(player));
    hud.text(at + Vec2{17, 0}, player.name, {13, color, Align::left, width - 50});
    hud.text(at + Vec2{width, 0}, std::to_string(player.score), {13, color, Align::right});
}

}  // namespace

void draw_leaders(const Hud& hud, const Scene& scene) {
    if (scene.view.characters.size() < 2) return;
    std::vector<const CharacterView*> players = ranked(scene.view);
    const auto own = std::ranges::find(players, scene.protagonist());
    if (own != players.end() && own - players.begin() >= std::ptrdiff_t{max_leaders})
        players[max_leaders - 1] = *own;
    players.resize(std::min(players.size(), max_leaders));
    Vec2 at{hud.size.x - 170, 26};
    hud.panel(at - Vec2{10, 16}, {170, score_row_height * static_cast<float>(players.size()) + 10});
    for (const CharacterView* player : players) {
        draw_score_row(hud, scene, *player, at, 148);
        at.y += score_row_height;
    }
}

void draw_scoreboard(const Hud& hud, const Scene& scene) {
    constexpr float column_width = 300;
    const std::vector<const CharacterView*> players = ranked(scene.view);
    const auto rows_that_fit =
        static_cast<std::size_t>(std::max(1.0F, hud.size.y * 0.55F / score_row_height));
    const auto columns_that_fit = static_cast<std::size_t>(std::max(1.0F, hud.size.x / column_width));
    const std::size_t shown = std::min(players.size(), rows_that_fit * columns_that_fit);
    const std::size_t columns = std::max<std::size_t>(1, (shown + rows_that_fit - 1) / rows_that_fit);
    const std::size_t rows = (shown + columns - 1) / columns;
    const Vec2 size{column_width * static_cast<float>(columns),
                    score_row_height * static_cast<float>(rows) + 46};
    const Vec2 corner{(hud.size.x - size.x) / 2, hud.size.y * 0.18F + 36};
    hud.panel(corner, size);
    hud.text(corner + Vec2{16, 20}, fmt::format("Round {}", scene.view.round.number), {13, muted_color});
    for (std::size_t i = 0; i < shown; ++i) {
        const std::size_t column = i / rows;
        const Vec2 top = corner + Vec2{16 + column_width * static_cast<float>(column), 20};
        if (i % rows == 0) {
            hud.text(top + Vec2{205, 0}, "score", {11, muted_color, Align::right});
            hud.text(top + Vec2{268, 0}, "deaths", {11, muted_color, Align::right});
        }
        const Vec2 at = top + Vec2{0, 4 + score_row_height * static_cast<float>(i % rows + 1)};
        draw_score_row(hud, scene, *players[i], at, 205);
        hud.text(at + Vec2{268, 0}, std::to_string(players[i]->deaths), {13, muted_color, Align::right});
    }
}

}  // namespace rubble
