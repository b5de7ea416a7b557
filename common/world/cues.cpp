#include "common/world/cues.h"

#include <algorithm>

#include "common/world/entity_lookup.h"
#include "common/world/piece.h"

namespace rubble {
namespace {

template <typename Content>
std::vector<const Content*> contents_for(const View& view, std::string_view viewer, CueKind kind) {
    std::vector<const Content*> contents;
    for (const Cue* cue : cues_for(view.cues, viewer, kind))
        contents.push_back(&std::get<Content>(cue->content));
    return contents;
}

/// A view's lists are in order of creation, and so of ids.
template <typename Entity>
const Entity* entity_with_id(const std::vector<Entity>& entities, EntityId id) {
    const auto found = std::ranges::lower_bound(entities, id, {}, &Entity::id);
    return found != entities.end() && found->id == id ? &*found : nullptr;
}

std::optional<TargetPlace> place_of_character(const CharacterView& character) {
    if (character.out_of_sight || character.is_bodiless) return std::nullopt;
    const Pixel centre = character.state.centre;
    return TargetPlace{{static_cast<float>(centre.x), static_cast<float>(centre.y)}, 0, &character};
}

std::optional<Sprite> frame_of_sheet(const SpriteSheet& sheet, std::size_t frame) {
    const std::vector<AnimationFrame>& frames = sheet.clips.front().frames;
    return frames[frame % frames.size()].sprite;
}

}  // namespace

std::vector<const Cue*> cues_for(const CueTable& cues, std::string_view viewer, CueKind kind) {
    const std::span own = viewer.empty() ? std::span<const SharedCue>() : cues.of(viewer, kind);
    std::vector<const Cue*> shown;
    auto next = own.begin();
    for (const SharedCue& common : cues.of("", kind)) {
        for (; next != own.end() && (*next)->key.subject < common->key.subject; ++next)
            shown.push_back(next->get());
        if (next == own.end() || (*next)->key.subject != common->key.subject) shown.push_back(common.get());
    }
    for (; next != own.end(); ++next) shown.push_back(next->get());
    return shown;
}

const CameraCue* camera_for(const View& view, std::string_view viewer) {
    const auto cameras = contents_for<CameraCue>(view, viewer, CueKind::camera);
    return cameras.empty() ? nullptr : cameras.front();
}

std::vector<const LabelCue*> labels_for(const View& view, std::string_view viewer) {
    return contents_for<LabelCue>(view, viewer, CueKind::label);
}

std::vector<const PanelCue*> panels_for(const View& view, std::string_view viewer) {
    auto panels = contents_for<PanelCue>(view, viewer, CueKind::panel);
    std::ranges::stable_sort(panels, {}, &PanelCue::order);
    return panels;
}

std::optional<TargetPlace> place_of(const Target& target, const View& view, const World& world) {
    if (const auto* name = std::get_if<std::string>(&target)) {
        const auto player = std::ranges::find(view.characters, *name, &CharacterView::name);
        return player == view.characters.end() ? std::nullopt : place_of_character(*player);
    }
    const EntityId id = std::get<EntityId>(target);
    if (id >= 1 && id <= view.seesaws.size()) return TargetPlace{view.seesaws[id - 1].pose.position()};
    if (const auto player = std::ranges::find(view.characters, id, &CharacterView::id);
        player != view.characters.end())
        return place_of_character(*player);
    if (const auto* npc = entity_with_id(view.npcs, id)) return place_of_character(*npc);
    if (const auto* shot = entity_with_id(view.projectiles, id)) {
        return TargetPlace{{static_cast<float>(shot->position.x) / subpixels_per_px,
                            static_cast<float>(shot->position.y) / subpixels_per_px}};
    }
    if (const auto* prop = entity_with_id(view.props, id)) {
        const int radius_px = shape_of(*prop, world) ? radius_px_of(*prop, world) : prop->size.y / 2;
        return TargetPlace{prop->pose.position(), static_cast<float>(radius_px)};
    }
    const auto* posed = entity_with_id(view.pieces, id);
    const auto piece = posed != nullptr ? world.piece(id) : nullptr;
    if (!piece) return std::nullopt;
    const Frame frame = posed->pose.frame();
    return TargetPlace{frame.to_world(piece->centre_of_mass),
                       static_cast<float>(piece->bounds(frame).height) / 2};
}

std::optional<Vec2> camera_centre(const CameraCue& camera, const View& view, const World& world) {
    const auto place = camera.follow ? place_of(*camera.follow, view, world) : std::nullopt;
    return place ? place->centre : camera.at;
}

std::optional<Sprite> sprite_of(const Widget& widget, const Level& level) {
    const auto frame = static_cast<std::size_t>(widget.frame);
    if (const PanelPicture* picture = level.presentation.picture(widget.image))
        return picture->frames[frame % picture->frames.size()];
    if (const auto kind = std::ranges::find(level.kinds, widget.image, &EntityKind::name);
        kind != level.kinds.end()) {
        if (kind->sheet) return frame_of_sheet(*kind->sheet, frame);
        if (!kind->shape.figures.empty() && kind->shape.figures[0].sprite)
            return kind->shape.figures[0].sprite;
    }
    for (const SheetUse use : {SheetUse::weapon, SheetUse::character}) {
        for (const SpriteSheet& sheet : level.sprite_sheets) {
            if (sheet.use == use && sheet.name == widget.image) return frame_of_sheet(sheet, frame);
        }
    }
    return std::nullopt;
}

// An amount of 0 is no colour, so a colour has a bit above its own.
std::optional<Color> color_of_effect(const Event& event) {
    if (event.amount == 0) return std::nullopt;
    const auto byte = [&](int shift) { return static_cast<std::uint8_t>(event.amount >> shift); };
    return Color{byte(16), byte(8), byte(0), 255};
}

int amount_of_color(Color color) {
    return 1 << 24 | color.red << 16 | color.green << 8 | color.blue;
}

}  // namespace rubble
