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
};

BodySource body_of(const MapObject& object);

void add_seesaw(LevelDraft& draft, BodySource body, const Attributes& properties);
void add_prop(LevelDraft& draft, PropClass kind, BodySource body, const Attributes& properties);

/// Gives each seesaw the path that it named, which may have been drawn after it.
void attach_paths(LevelDraft& draft);

}  // namespace rubble
