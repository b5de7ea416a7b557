#pragma once

#include "server/content/level/object_classes.h"
#include "server/content/level/tile_layers.h"

namespace rubble {

struct ObjectLayerOptions {
    /// No property makes an object collide.
    bool stays_decoration = false;
    /// The map's art shows what its shapes stand for, so those without a `color` are not drawn.
    bool is_over_art = false;
};

/// Stops drawing the plain solids and platforms that were traced over a map's tiles. A layer is taken for the
/// art of the ground if most of its tiles collide, which those of a backdrop do not.
void uncover_art(Level& level);

/// Turns the objects of one layer into parts of the level. A Layer has one role, so objects of each other
/// role get a generated layer that is drawn just after it.
class ObjectLayer {
public:
    /// `style` has the layer's name, look and role, which serves for objects of no known class. Its debris
    /// `properties` apply to breakable objects.
    ObjectLayer(LevelDraft& draft, Layer style, Attributes properties, ObjectLayerOptions options = {});

    void add(MapObject object);
    /// Call it after the last object. With `lower_in_front`, objects are drawn in order of their y.
    void finish(bool lower_in_front);

private:
    void place(MapObject object);
    void add_classed(ObjectClass kind, MapObject object);
    void add_medium(Decor decor, const MapObject& object);
    bool is_drawn(Role role, const MapObject& object) const;
    void add_foreign(MapObject object);
    void add_inert(const MapObject& object, Role role);
    Role adopted_role(const MapObject& object) const;
    MaterialId material_of(const MapObject& object);
    MaterialId ground_material_of(const MapObject& object);

    std::size_t index_for(Role role);
    Layer& layer_for(Role role) { return draft_.level.layers[index_for(role)]; }
    void show(Role role, const MapObject& object, Color fill);
    LevelDraft::LineGround line_ground(Role role, const MapObject& object);
    void add_ground(Role role, const MapObject& object);
    void add_breakable(const MapObject& object);
    void add_breakable_cells(const Polygon& outline, std::uint32_t kind, const Origin& place);
    std::uint32_t breakable_kind(const MapObject& object);

    LevelDraft& draft_;
    Layer style_;
    Attributes properties_;
    ObjectLayerOptions options_;
    std::map<Role, std::size_t> layers_;

    struct BreakableKind {
        std::shared_ptr<const SourceTile> tile;
        Flips flips;
        TileUse use;
        std::uint32_t cell = 0;
    };
    std::vector<BreakableKind> kinds_;
    std::vector<std::pair<Pixel, std::uint32_t>> breakable_cells_;
};

}  // namespace rubble
