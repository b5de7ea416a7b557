#include "client/present/labels.h"

#include <algorithm>
#include <map>

#include <fmt/core.h>

#include "client/paint/palette.h"
#include "client/scene/characters.h"
#include "client/scene/figures.h"
#include "client/scene/positions.h"
#include "client/scene/recent_events.h"
#include "common/core/text.h"
#include "common/core/trig.h"
#include "common/world/entity_lookup.h"

namespace rubble {
namespace {

constexpr float floating_text_ticks = 75;
/// What is further than this beyond the screen's edge, in the display's units, cannot reach into it.
constexpr float label_margin = 150;
/// In a denser crowd captions overlap, rather than stand far from whom they name.
constexpr int max_caption_rises = 2;
/// It bounds the work of keeping them apart.
constexpr std::size_t max_parted_captions = 64;

class Labeller {
public:
    Labeller(DisplayLayout& layout, const Scene& scene, const Camera& camera, Vec2 screen)
        : layout_(layout),
          scene_(scene),
          camera_(camera),
          seen_(Box{{}, screen}.grown(label_margin * layout.scale())) {}

    void add_effect(const Event& event) {
        const auto age_ticks = static_cast<float>(std::max(0.0, scene_.time - event.tick));
        const Vec2 at = camera_.to_screen(to_vec(event.at));
        if (event.type == EventType::hit && event.amount > 0 && hud().health)
            add_floating(at + Vec2{14, -6} * camera_.zoom, fmt::format("−{}", event.amount), 13, error_color,
                         age_ticks);
        if (event.type != EventType::effect) return;
        const Color color = color_of_effect(event).value_or(white);
        if (const EffectSheet* sheet = scene_.world.level().presentation.effect(event.by))
            add_frame(*sheet, at, color, age_ticks);
        add_floating(at, event.text, 16, color, age_ticks);
    }

    void add_enemy_health(const PropView& prop) {
        if (prop.kind != PropClass::enemy || !hud().health) return;
        const PropDefinition* definition = scene_.world.prop_definition(prop.definition);
        const int full = prop.user_kind != 0     ? scene_.world.level().kinds[prop.user_kind - 1].health
                         : definition != nullptr ? definition->health
                                                 : 0;
        if (full <= 0 || prop.health >= full) return;
        const auto above = static_cast<float>(radius_px_of(prop, scene_.world));
        add_health(camera_.to_screen(prop.pose.position() - Vec2{0, above}), prop.health, full);
    }

    /// `label` may be null.
    void add_character(const CharacterView& character, const LabelCue* label) {
        const CharacterSettings settings = settings_of(character, scene_.settings);
        const auto height_px = static_cast<float>(settings.height);
        Vec2 top = camera_.to_screen(position_of(character) - Vec2{0, height_px * 0.6F});
        if (!character.alive || !seen_.contains(top)) return;
        if (hud().health) {
            add_health(top, character.health, settings.health);
            top.y -= 8 * layout_.scale();
        }
        const Color color = lighter(color_of(character, scene_.world.level()), 0.6F);
        if (label != nullptr) {
            add_caption(top, label->text, label->color.value_or(color));
        } else if (hud().names) {
            add_caption(top, name_of(character, scene_.view), color);
        }
        if (&character != scene_.protagonist() || !is_armed(character, scene_.settings)) return;
        const Rotation aim = Rotation::of_degrees(degrees_of(character.aim));
        for (const float step : {2.0F, 10.0F, 18.0F}) {
            const Vec2 at = camera_.to_screen(position_of(character) + aim.apply({height_px + step, 0}));
            const float radius = std::max(1.6F * camera_.zoom, 2.0F);
            layout_.fill(Box{at, {}}.grown(radius), radius, white, panel_color, radius * 0.35F);
        }
    }

    void add_caption(Vec2 top, std::string_view text, Color color) {
        const float scale = layout_.scale();
        std::vector<DisplayShape>& shapes = layout_.display().shapes;
        const std::size_t before = shapes.size();
        if (seen_.contains(top))
            layout_.write(top - Vec2{0, 9 * scale}, printable(text), 12 * scale, color, 240 * scale);
        if (shapes.size() > before) lift_over_other_captions(shapes.back().box);
    }

private:
    const HudParts& hud() const { return scene_.world.level().presentation.hud; }

    void lift_over_other_captions(Box& caption) {
        if (captions_.size() == max_parted_captions) return;
        // Only the letters count, and not the space between lines.
        const float slack = 2 * layout_.scale();
        for (int rises = 0; rises < max_caption_rises; ++rises) {
            const auto other =
                std::ranges::find_if(captions_, [&](Box box) { return box.meets(caption.grown(-slack)); });
            if (other == captions_.end()) break;
            caption.corner.y = other->corner.y - caption.size.y;
        }
        captions_.push_back(caption);
    }

    void add_health(Vec2 top, int health, int full) {
        if (!seen_.contains(top)) return;
        const float scale = layout_.scale();
        const float share =
            std::clamp(static_cast<float>(health) / static_cast<float>(std::max(full, 1)), 0.0F, 1.0F);
        const Box bar{top + Vec2{-13, -7} * scale, Vec2{26, 3} * scale};
        layout_.fill(bar.grown(scale), 3 * scale, well_color);
        layout_.fill({bar.corner, {bar.size.x * share, bar.size.y}}, 2 * scale, health_color(share));
    }

    void add_floating(Vec2 from, std::string_view text, float size, Color color, float age_ticks) {
        const float left = 1 - age_ticks / floating_text_ticks;
        if (text.empty() || left <= 0 || !seen_.contains(from)) return;
        const float scale = layout_.scale();
        layout_.write(from - Vec2{0, 36 * scale * (1 - left * left * left)},
                      printable(cut_to(text, max_widget_text_bytes)), size * scale, faded(color, 3 * left),
                      300 * scale);
    }

    void add_frame(const EffectSheet& sheet, Vec2 at, Color tint, float age_ticks) {
        float left_ms = age_ticks * 1000 / ticks_per_second;
        for (const AnimationFrame& frame : sheet.frames) {
            left_ms -= static_cast<float>(frame.duration_ms);
            if (left_ms >= 0) continue;
            const Vec2 size = to_vec({frame.sprite.source.width, frame.sprite.source.height}) *
                              (sheet.scale * camera_.zoom);
            if (seen_.grown(length(size)).contains(at)) {
                layout_.display().shapes.push_back({.kind = DisplayShape::Kind::picture,
                                                    .box = {at - size * 0.5F, size},
                                                    .color = tint,
                                                    .sprite = frame.sprite});
            }
            return;
        }
    }

    DisplayLayout& layout_;
    const Scene& scene_;
    const Camera& camera_;
    Box seen_;
    std::vector<Box> captions_;
};

}  // namespace

void add_labels(DisplayLayout& layout, const Scene& scene, const Camera& camera, Vec2 screen,
                std::string_view viewer, const std::deque<Event>& events) {
    Labeller labeller(layout, scene, camera, screen);
    for (const PropView& prop : scene.view.props) labeller.add_enemy_health(prop);
    std::map<const CharacterView*, const LabelCue*> worn;
    for (const LabelCue* label : labels_for(scene.view, viewer)) {
        const std::optional<TargetPlace> place = place_of(label->target, scene.view, scene.world);
        if (!place) continue;
        if (place->character != nullptr) {
            worn[place->character] = label;
        } else {
            labeller.add_caption(camera.to_screen(place->centre - Vec2{0, place->radius_px + 4}), label->text,
                                 label->color.value_or(white));
        }
    }
    for_each_character(scene.view, [&](const CharacterView& character) {
        const auto label = worn.find(&character);
        labeller.add_character(character, label == worn.end() ? nullptr : label->second);
    });
    for (const Event& event : events) {
        if (is_meant_for(viewer, event)) labeller.add_effect(event);
    }
}

}  // namespace rubble
