#include "client/web/module/page_calls.h"

#include <cmath>

#include "client/library/handle.h"
#include "client/render/renderer.h"

struct RubbleScreen {
    RubbleClient& client;
    std::uint32_t generation = 0;
    std::optional<rubble::Renderer> renderer;
    rubble::Surface picture;
};

namespace rubble {
namespace {

constexpr int largest_screen_px = 8192;

Scene presented_scene(const RubbleClient& client) {
    if (!client.presented || client.generation == 0) throw InputError("no match is presented");
    return client.presented->scene();
}

Renderer& renderer_of(RubbleScreen& screen) {
    const Source& source = match_of(screen.client);
    if (std::exchange(screen.generation, source.generation()) != source.generation())
        screen.renderer.emplace(*source.setup().level, source.setup().settings);
    return screen.renderer.value();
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
    return guarded<RubbleScreen*>(nullptr, [&] {
        auto* screen = new RubbleScreen{required(client, "the client")};
        client->on_news = [screen](std::span<const Rect> changes, std::span<const Event> events) {
            renderer_of(*screen).observe(presented_scene(screen->client), changes, events);
        };
        return screen;
    });
}

void rubble_screen_free(RubbleScreen* screen) {
    if (screen != nullptr) screen->client.on_news = nullptr;
    delete screen;
}

int32_t rubble_screen_draw(RubbleScreen* screen, int32_t width, int32_t height, float density,
                           RubblePicture* out, size_t size) {
    return guarded<std::int32_t>(-1, [&] {
        RubbleScreen& self = required(screen, "the screen");
        if (std::min(width, height) < 1 || std::max(width, height) > largest_screen_px)
            throw InputError("a screen is from 1 to {} pixels a side", largest_screen_px);
        if (self.picture.rect() != Rect{0, 0, width, height}) self.picture = Surface(width, height);
        const Scene scene = presented_scene(self.client);
        Camera camera = self.client.presented->presenter().camera();
        camera.zoom *= density;
        // This picture may have fewer pixels than the device. On whole ones, the ground does not shimmer.
        const Vec2 corner_px = camera.corner * camera.zoom;
        camera.corner = Vec2{std::round(corner_px.x), std::round(corner_px.y)} * (1 / camera.zoom);
        renderer_of(self).draw(self.picture, scene, camera);
        // The picture is opaque, so its inks are colours.
        const auto* pixels = reinterpret_cast<const RubbleColor*>(self.picture.pixels.data());
        copy_out(RubblePicture{pixels, width, height}, out, size);
        return 0;
    });
}
