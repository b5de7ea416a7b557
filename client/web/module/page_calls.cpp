#include "client/web/module/page_calls.h"

#include "client/library/handle.h"
#include "client/render/director.h"
#include "client/render/renderer.h"
#include "client/render/weapon_art.h"
#include "client/scene/characters.h"

struct RubbleScreen {
    RubbleClient& client;
    std::uint32_t generation = 0;
    std::optional<rubble::Renderer> renderer;
    rubble::Director director;
    rubble::Surface picture;
    rubble::Image icon;
};

namespace rubble {
namespace {

constexpr int largest_screen_px = 8192;

Scene scene_on(const RubbleScreen& screen) {
    const Source& source = match_of(screen.client);
    return {source.setup().settings, source.world(), source.view(), source.time(),
            screen.director.slot_in(source.view(), source.slot())};
}

template <typename Body>
std::int32_t with_screen(RubbleScreen* screen, Body body) noexcept {
    return guarded<std::int32_t>(-1, [&] {
        body(required(screen, "the screen"));
        return 0;
    });
}

}  // namespace
/// The module has no files. The package keeps the keys, and passes one in.
KeptKey default_key(const std::string& /*folder*/, const std::string& /*name*/) {
    return {random_key()};
}

}  // namespace rubble

using namespace rubble;

const char* rubble_close_reason(RubbleClient* client) {
    if (client == nullptr || client->live == nullptr) return "";
    const std::optional<DisconnectReason>& reason = client->live->client().reason();
    // The names are literals, so they end in a zero.
    return reason ? name_of(reason->code).data() : "";
}

RubbleScreen* rubble_screen_new(RubbleClient* client) {
    return guarded<RubbleScreen*>(nullptr, [&] { return new RubbleScreen{required(client, "the client")}; });
}

void rubble_screen_free(RubbleScreen* screen) {
    delete screen;
}

int32_t rubble_screen_observe(RubbleScreen* screen) {
    return with_screen(screen, [](RubbleScreen& self) {
        const RubbleClient& client = self.client;
        if (client.generation == 0) return;
        if (self.generation != client.source_generation) {
            self.renderer.emplace(*client.source->setup().level, client.source->setup().settings);
            self.generation = client.source_generation;
            self.director.cut();
        }
        self.renderer->observe(scene_on(self), client.changes, client.events);
    });
}

int32_t rubble_screen_draw(RubbleScreen* screen, int32_t width, int32_t height, float text_scale,
                           RubbleFrame* out, size_t size) {
    return with_screen(screen, [&](RubbleScreen& self) {
        if (std::min(width, height) < 1 || std::max(width, height) > largest_screen_px)
            throw InputError("a screen is from 1 to {} pixels a side", largest_screen_px);
        if (!self.renderer || self.generation != self.client.source_generation)
            throw InputError("the screen has not seen this match");
        if (self.picture.rect() != Rect{0, 0, width, height}) self.picture = Surface(width, height);
        const Scene scene = scene_on(self);
        const Camera& camera = self.director.aim(scene, self.picture.size());
        self.renderer->draw_match(self.picture, scene, camera, text_scale, false);
        const CharacterView* own = scene.protagonist();
        // The picture is opaque, so its inks are colours.
        copy_out(RubbleFrame{reinterpret_cast<const RubbleColor*>(self.picture.pixels.data()), width, height,
                             c_point(camera.corner), camera.zoom, scene.slot ? *scene.slot : -1,
                             own != nullptr &&
                                 can_climb(*own, scene.settings, scene.world.level(), scene.view.zones)},
                 out, size);
    });
}

int32_t rubble_screen_draw_weapon(RubbleScreen* screen, int32_t weapon, RubblePicture* out, size_t size) {
    return with_screen(screen, [&](RubbleScreen& self) {
        Surface icon(88, 52);
        const Scene scene = scene_on(self);
        const Weapon& shown = scene.settings.weapons.at(weapon);
        if (const std::optional<Figure> art = icon_of(shown, scene.world.level(), {80, 48})) {
            self.client.art->atlas.draw(Pen(icon, icon.size() * 0.5F), scene.world, *art);
        } else {
            draw_held_weapon(Pen(icon).at({26, 32}, -20, 3.6F), look_of(shown));
        }
        self.icon = image_of(icon);
        const auto* pixels = reinterpret_cast<const RubbleColor*>(self.icon.pixels.data());
        copy_out(RubblePicture{pixels, icon.width, icon.height}, out, size);
    });
}

int32_t rubble_screen_follow_next(RubbleScreen* screen) {
    return with_screen(screen,
                       [](RubbleScreen& self) { self.director.follow_next(match_of(self.client).view()); });
}

int32_t rubble_screen_pan(RubbleScreen* screen, float x, float y) {
    return with_screen(screen, [&](RubbleScreen& self) { self.director.pan({x, y}); });
}

int32_t rubble_screen_magnify(RubbleScreen* screen, float factor) {
    return with_screen(screen, [&](RubbleScreen& self) { self.director.magnify(factor); });
}
