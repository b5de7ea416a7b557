#include "client/render/effects.h"

#include <cmath>

#include "client/paint/palette.h"
#include "client/paint/weapon_art.h"
#include "client/render/stress.h"
#include "client/scene/figures.h"
#include "client/scene/positions.h"
#include "client/scene/sprites.h"
#include "common/core/hash.h"
#include "common/core/random.h"

namespace rubble {
namespace {

constexpr std::size_t max_puffs = 1024;
constexpr Tick puff_ticks = 26;
constexpr std::size_t max_thuds = 96;
constexpr Tick thud_ticks = 70;
constexpr float beam_ticks = 14;
constexpr float largest_fireball_px = 120;

/// The same event scatters the same way in every frame.
class Scatter {
public:
    Scatter(Tick tick, Pixel at) : random_(Hasher().add(tick, at).value()) {}
    explicit Scatter(const Event& event) : Scatter(event.tick, event.at) {}

    float between(float low, float high) { return static_cast<float>(random_.real(low, high)); }
    Vec2 within(float least, float most) {
        const float reach = between(least, most);
        return Rotation::of_degrees(between(0, 360)).apply({reach, 0});
    }

private:
    Random random_;
};

float eased(float progress) {
    return 1 - (1 - progress) * (1 - progress) * (1 - progress);
}

// Each `progress` runs from 0 to 1 over the effect's life.
void draw_sparks(const Pen& pen, Scatter& scatter, int count, float reach, Color color, float progress) {
    for (int i = 0; i < count && progress < 1; ++i) {
        const Vec2 way = scatter.within(reach * 0.4F, reach);
        const auto place = [&](float when) {
            return way * eased(when) + Vec2{0, reach * 0.5F * when * when};
        };
        pen.line(place(std::max(0.0F, progress - 0.07F)), place(progress), 2.2F * (1 - progress), color);
    }
}

void draw_dust(const Pen& pen, Scatter& scatter, float radius, Color color, float progress) {
    for (int i = 0; i < 8 && progress < 1; ++i) {
        const Vec2 way = scatter.within(radius * 0.3F, radius * 0.9F);
        pen.disc(way * (0.5F + 0.5F * eased(progress)) - Vec2{0, radius * 0.5F * progress},
                 radius * scatter.between(0.2F, 0.36F) * (0.6F + progress), faded(color, 1 - progress));
    }
}

void draw_explosion(const Pen& pen, Scatter& scatter, float radius, float age_ticks) {
    draw_dust(pen, scatter, radius * 0.85F, rgb(0x4A4650, 150), age_ticks / 55);
    const float fire = age_ticks / 22;
    if (fire < 1) {
        pen.glow({}, radius * 1.6F, faded(rgb(0xFFB347, 200), 1 - fire));
        pen.ring({}, radius * (0.4F + 0.8F * eased(fire)), 2.5F * (1 - fire), faded(white, 0.7F - fire));
    }
    constexpr std::array<std::pair<Color, float>, 3> flames{
        {{rgb(0xE8482B), 1.0F}, {rgb(0xFF9F2E), 0.76F}, {rgb(0xFFF3B8), 0.48F}}};
    for (const auto& [color, size] : flames) {
        for (int i = 0; i < 7; ++i) {
            const Vec2 way = scatter.within(0.1F, 0.55F) * (radius * size);
            const float ball = radius * size * scatter.between(0.3F, 0.45F);
            const float left = 1 - fire / (0.4F + 0.6F * size);
            if (left > 0) pen.disc(way * (0.5F + eased(fire) * 0.7F), ball * std::sqrt(left), color);
        }
    }
    draw_sparks(pen, scatter, 12, radius * 1.5F, rgb(0xFFE08A), age_ticks / 32);
}

/// Billows that roll out along the ground and rise, and chips that fly ahead of them.
void draw_thud(const Pen& world, const Thud& thud, float progress) {
    const Pen pen = world.at(thud.at);
    const float radius = thud.radius_px;
    if (!pen.sees({}, 4 * radius)) return;
    Scatter scatter(thud.tick, rounded(thud.at));
    for (int i = 0; i < 12; ++i) {
        const Vec2 way{scatter.between(-1.7F, 1.7F), -scatter.between(0, 0.5F) - 0.5F * progress};
        const float size = radius * scatter.between(0.25F, 0.5F) * (0.4F + eased(progress));
        pen.disc(way * (radius * eased(progress)), size,
                 faded(mixed(rgb(0xB39C7C, 150), rgb(0xEADFC8, 150), scatter.between(0, 1)), 1 - progress));
    }
    draw_sparks(pen.at({0, -radius / 2}), scatter, 8, radius * 1.6F, rgb(0x5B4B3A), progress * 2);
}

/// A cloud that spreads sideways, and grit that falls out of it.
void draw_collapse(const Pen& pen, Scatter& scatter, float radius, float progress) {
    for (int i = 0; i < 22; ++i) {
        const Vec2 from = scatter.within(radius * 0.3F, radius);
        const Vec2 drift{from.x * 0.7F, scatter.between(-0.2F, 0.35F) * radius};
        const float size = scatter.between(0.6F, 1.3F) * (3 + radius * 0.22F);
        pen.glow(from + drift * eased(progress), size * (1.2F + 1.6F * progress),
                 faded(rgb(0xDCCBB0, 190), std::min(progress * 10, 1 - progress)));
        const Vec2 grit = from + Vec2{drift.x * progress, 160 * progress * progress};
        pen.disc(grit, scatter.between(0.5F, 1.2F), faded(rgb(0x5B4B3A), 2 - 2.5F * progress));
    }
}

void draw_beam(const Pen& world, Vec2 from, const Event& beam, float progress) {
    const Vec2 to = to_vec(beam.at);
    world.line(from, to, 6 * (1 - progress), faded(rgb(0x59D8FF, 130), 1 - progress));
    world.line(from, to, 1.8F * (1 - progress), faded(white, 1.4F - progress));
    world.glow(to, 12, faded(rgb(0xBFF0FF), 1 - progress));
    Scatter scatter(beam);
    draw_sparks(world.at(to), scatter, 5, 14, rgb(0xBFF0FF), progress);
}

float radius_of(const Event& event) {
    const auto amount = static_cast<float>(std::max(event.amount, 0));
    const float radius =
        event.type == EventType::collapsed ? std::min(std::sqrt(amount) * 0.6F, 36.0F) : amount;
    return std::clamp(radius, 4.0F, largest_fireball_px);
}

void draw_event(const Pen& world, const Event& event, float age_ticks) {
    if (event.type == EventType::strained) return draw_strain(world, event, age_ticks / ticks_per_second);
    const Pen pen = world.at(to_vec(event.at));
    const float radius = radius_of(event);
    if (age_ticks > ticks_per_second || !pen.sees({}, 2 * radius + 50)) return;
    Scatter scatter(event);
    switch (event.type) {
        case EventType::explosion: return draw_explosion(pen, scatter, radius, age_ticks);
        case EventType::carved:
        case EventType::filled: return draw_dust(pen, scatter, radius, rgb(0xC9B08A, 130), age_ticks / 26);
        case EventType::collapsed: return draw_collapse(pen, scatter, radius, age_ticks / ticks_per_second);
        case EventType::joint_broken:
            draw_dust(pen, scatter, 12, rgb(0xDCCBB0, 170), age_ticks / 34);
            return draw_sparks(pen, scatter, 9, 26, rgb(0xFFE9B0), age_ticks / 24);
        case EventType::fired:
            if (age_ticks < 5) pen.glow({}, 13, faded(rgb(0xFFF0B0, 170), 1 - age_ticks / 5));
            return;
        case EventType::spawned:
            if (age_ticks < 24) pen.ring({}, 30 - age_ticks, 2, faded(white, age_ticks / 24));
            return;
        case EventType::death:
            draw_dust(pen, scatter, 18, rgb(0xFFFFFF, 220), age_ticks / 40);
            return draw_sparks(pen, scatter, 14, 44, accent_color, age_ticks / 40);
        case EventType::hit: return draw_sparks(pen, scatter, 6, 16, white, age_ticks / 14);
        default: return;
    }
}

}  // namespace

void Effects::observe(const Scene& scene, std::span<const Event> events) {
    const Tick now = scene.view.tick;
    if (now < tick_) {
        std::erase_if(puffs_, [&](const Puff& puff) { return puff.tick >= now; });
        std::erase_if(thuds_, [&](const Thud& thud) { return thud.tick >= now; });
    }
    recent_.observe(now, events);
    if (now == tick_) return;
    tick_ = now;
    for (const Thud& thud : landings_.observe(scene)) thuds_.push_back(thud);
    while (!thuds_.empty() && (thuds_.size() > max_thuds || thuds_.front().tick + thud_ticks <= now))
        thuds_.pop_front();
    for (const ProjectileView& projectile : scene.view.projectiles) {
        const Weapon& weapon = scene.settings.weapons[projectile.weapon];
        if (look_of(weapon) != WeaponLook::rocket) continue;
        if (sheet_of(weapon, SheetUse::shot, scene.world.level()) != nullptr) continue;
        puffs_.push_back({position_of(projectile), now});
    }
    while (!puffs_.empty() && (puffs_.size() > max_puffs || puffs_.front().tick + puff_ticks < now)) {
        puffs_.pop_front();
    }
}

void Effects::draw(const Pen& world, const Scene& scene) const {
    for (const Puff& puff : puffs_) {
        const auto progress = static_cast<float>((scene.time - puff.tick) / puff_ticks);
        if (progress < 0.06F) continue;
        world.disc(puff.at - Vec2{0, 5 * progress}, 2.2F + 4 * progress,
                   faded(rgb(0xF2F2F2, 150), 1 - progress));
    }
    for (const Thud& thud : thuds_)
        draw_thud(world, thud, static_cast<float>(std::max(0.0, scene.time - thud.tick) / thud_ticks));
    for (const Event& event : recent_.events()) {
        const auto age_ticks = static_cast<float>(std::max(0.0, scene.time - event.tick));
        draw_event(world, event, age_ticks);
        if (event.type != EventType::beam || age_ticks >= beam_ticks) continue;
        // In an older recording, only its `fired` event says where a beam began.
        const auto shot = std::ranges::find_if(recent_.events(), [&](const Event& other) {
            return other.type == EventType::fired && other.tick == event.tick && other.player == event.player;
        });
        const Pixel from = event.at2.value_or(shot == recent_.events().end() ? event.at : shot->at);
        draw_beam(world, to_vec(from), event, age_ticks / beam_ticks);
    }
}

}  // namespace rubble
