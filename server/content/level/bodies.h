#pragma once

#include "server/content/level/level_draft.h"

namespace rubble {

/// What a seesaw or a prop is made from: an object, or a whole tile layer.
struct BodySource {
    std::string name;
    Vec2 position;
    float rotation_deg = 0;
    /// Both in the frame that `position` and `rotation_deg` give.
    std::vector<Polygon> outlines;
    std::vector<Figure> figures;
    MaterialId material = 0;
};

float read_weight(const Attributes& properties);

BodySource body_of(LevelDraft& draft, const MapObject& object, MaterialId material);

/// The body's parts and figures, measured from the middle of its box.
BodyShape centred_shape(LevelDraft& draft, BodySource body, const Origin& place);

void add_seesaw(LevelDraft& draft, BodySource body, const Attributes& properties);
void add_prop(LevelDraft& draft, PropClass kind, BodySource body, const Attributes& properties);
/// An entity of one of the level's kinds, with the object's own shape and picture where it has them.
void add_entity(LevelDraft& draft, std::uint32_t kind_index, MapObject object, MaterialId material);

/// A seesaw or a prop where it starts, in world coordinates.
struct PlacedBody {
    JointHolder holder = JointHolder::prop;
    std::uint32_t index = 0;
    std::vector<Polygon> parts;
    Rect bounds;
};

/// The seesaws, and then the props.
std::vector<PlacedBody> placed_bodies(const Level& level);

/// Gives each seesaw the path that it named, which may have been drawn after it.
void attach_paths(LevelDraft& draft);

}  // namespace rubble
