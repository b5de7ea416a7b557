#include "client/render/renderer.h"

#include "client/paint/weapon_art.h"
#include "client/render/characters.h"
#include "client/render/passes.h"
#include "client/scene/figures.h"
#include "client/scene/positions.h"

namespace rubble {
namespace {

/// A margin all round gives enlarge() a neighbour for each pixel that it reads.
Pixel backdrop_corner(const Camera& camera) {
    return pixel_at(camera.corner) - Pixel{1, 1};
}

}  // namespace

Renderer::Renderer(const Level& level, const Settings& settings)
    : debris_(level, settings), sprites_(level, settings), scenery_(level) {}

Painter Renderer::painter(const Scene& scene, PaintStyle style) {
    return {scene.settings, scene.world, atlas_, scene.time, style};
}

void Renderer::observe(const Scene& scene, std::span<const Rect> changes, std::span<const Event> events) {
    for (const Rect changed : changes) scenery_.repaint(changed);
    sprites_.observe(events);
    effects_.observe(scene, events);
}

void Renderer::draw(Surface& screen, const Scene& scene, const Camera& camera, bool colliders) {
    const Pen world(screen, camera.to_screen({}), camera.zoom);
    draw_backdrop(screen, scene, camera);
    draw_ladders(world, scene, camera);
    draw_moving_things(world, scene);
    draw_water(screen, scene, camera);
    if (scenery_.has_foreground()) draw_foreground(screen, scene, camera);
    effects_.draw(world, scene);
    if (colliders) draw_colliders(world, scene, camera);
}

Surface Renderer::draw_bare(const Scene& scene) {
    const Rect bounds = scene.world.level().bounds;
    Surface picture(bounds.width, bounds.height);
    const Painter bare = painter(scene, PaintStyle::bare);
    scenery_.paint(picture, {bounds.x, bounds.y}, bare, Scenery::Layers::behind);
    draw_moving_things(Pen(picture, to_vec({-bounds.x, -bounds.y})), scene);
    if (scenery_.has_foreground())
        scenery_.paint(picture, {bounds.x, bounds.y}, bare, Scenery::Layers::in_front);
    return picture;
}

void Renderer::draw_backdrop(Surface& screen, const Scene& scene, const Camera& camera) {
    const Pixel corner = backdrop_corner(camera);
    const Pixel size = pixel_at(screen.size() * (1 / camera.zoom)) + Pixel{4, 4};
    if (size != Pixel{backdrop_.width, backdrop_.height}) backdrop_ = Surface(size.x, size.y);
    draw_sky(backdrop_, corner, plain_sky_of(scene.world, atlas_), scene.time * tick_seconds);
    scenery_.draw(backdrop_, corner, painter(scene));
    enlarge(screen, backdrop_, camera.corner - to_vec(corner), camera.zoom);
}

void Renderer::draw_foreground(Surface& screen, const Scene& scene, const Camera& camera) {
    const Pixel corner = backdrop_corner(camera);
    std::ranges::fill(backdrop_.pixels, Ink{0});
    scenery_.draw(backdrop_, corner, painter(scene), Scenery::Depth::in_front);
    if (foreground_.rect() != screen.rect()) foreground_ = Surface(screen.width, screen.height);
    enlarge(foreground_, backdrop_, camera.corner - to_vec(corner), camera.zoom);
    overlay(screen, foreground_, {});
}

void Renderer::draw_moving_things(const Pen& world, const Scene& scene) {
    const auto draw_figure = [&](const Figure& figure) { atlas_.draw(world, scene.world, figure); };
    draw_links(world, scene);
    draw_seesaws(world, scene, atlas_);
    pieces_.draw(world, scene.view, painter(scene));
    draw_props(world, scene, atlas_, false);
    draw_fastenings(world, scene);
    debris_.for_each_figure(scene.view, painter(scene), draw_figure);
    for_each_character(scene.view, [&](const CharacterView& character) {
        draw_character(world, character, scene, sprites_, atlas_);
    });
    draw_props(world, scene, atlas_, true);
    for (const ProjectileView& projectile : scene.view.projectiles) {
        if (const std::optional<Figure> shot = sprites_.shot(projectile, scene.time)) {
            draw_figure(*shot);
            continue;
        }
        draw_projectile(world.at(position_of(projectile), degrees_of(projectile.heading)),
                        look_of(scene.settings.weapons[projectile.weapon]), scene.time);
    }
}

}  // namespace rubble
