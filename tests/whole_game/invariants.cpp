#include "tests/whole_game/invariants.h"

#include <algorithm>
#include <utility>

#include <fmt/format.h>

#include "common/world/blocks.h"
#include "common/world/ground_ray.h"
#include "common/world/imprint.h"
#include "common/world/movement.h"

namespace rubble {
namespace {

/// Box2D and the pile let a body sink in for a moment under a blow. Shots end when they find themselves
/// buried, unless they bounce or drill.
constexpr int body_grace_ticks = 30;
constexpr int endless_grace = 1'000'000;
/// How much further than anything went in the tick before a body may go, since a lever multiplies speed.
constexpr float sudden_px = 32;
/// More than the speed limit, a walk and a shove add up to.
constexpr float longest_character_step_px = 80;

std::string place_text(Vec2 at) {
    return fmt::format("({:.1f}, {:.1f})", at.x, at.y);
}

/// A view's positions are rounded, so a point counts as inside only if it is so all round.
bool is_inside(const Mask& mask, Vec2 point) {
    return std::ranges::all_of(
        std::array<Vec2, 4>{{{-0.1F, -0.1F}, {0.1F, -0.1F}, {-0.1F, 0.1F}, {0.1F, 0.1F}}},
        [&](Vec2 off) { return mask.at(pixel_at(point + off)); });
}

/// Whether a wall lies between two open points, with no way round it that is about as short as the line.
bool is_walled_off(const Mask& walls, Vec2 from, Vec2 to) {
    const Pixel start = pixel_at(from);
    const Pixel goal = pixel_at(to);
    if (start == goal || walls.at(start) || walls.at(goal) || !first_solid_between(walls, from, to))
        return false;
    const Rect area = enclosing({start.x, start.y, 1, 1}, {goal.x, goal.y, 1, 1})
                          .grown(8 + round_to_int(length(to - from) / 2));
    Mask closed = walls.cropped(area);
    for (std::vector open{start}; !open.empty();) {
        const Pixel at = open.back();
        open.pop_back();
        if (at == goal) return false;
        if (!area.contains(at) || closed.at(at)) continue;
        closed.set(at, true);
        open.insert(open.end(), {at + Pixel{1, 0}, at - Pixel{1, 0}, at + Pixel{0, 1}, at - Pixel{0, 1}});
    }
    return true;
}

/// A piece's centre of mass may lie in a hollow. This is a point as deep inside it as any, in its own frame.
Vec2 core_of(const Piece& piece) {
    Mask kept = piece.shape;
    for (Mask worn = kept; worn.count() > 0;) {
        kept = worn;
        for (const Pixel side : {Pixel{1, 0}, Pixel{-1, 0}, Pixel{0, 1}, Pixel{0, -1}}) {
            Mask shifted(kept.area());
            shifted.stamp(kept, side);
            worn.keep(shifted);
        }
    }
    Pixel core;
    kept.for_each_run([&](Rect run) { core = {run.x + run.width / 2, run.y}; });
    return to_vec(core - piece.origin) + Vec2{0.5F, 0.5F};
}

/// Whether a joint still has a long way to fetch a body.
bool is_far_apart(const JointView& joint) {
    return joint.kind != JointKind::spring && joint.kind != JointKind::slider &&
           length(to_vec(joint.a - joint.b)) / subpixels_per_px >
               static_cast<float>(joint.length_px) + sudden_px;
}

/// Of the ground and the pieces together.
struct Matter {
    explicit Matter(const World& world) : pixels(world.terrain_pixels()), tiles(world.breakable_tiles()) {
        for (const auto& piece : world.pieces()) {
            pixels += piece->terrain.count();
            tiles += std::ssize(piece->tiles);
        }
    }

    std::int64_t pixels;
    std::int64_t tiles;
};

std::int64_t area_of_lost_blocks(const View& before, const View& now, const Level& level,
                                 const Settings& settings) {
    std::int64_t area = 0;
    for (const BurstView& burst : before.bursts) {
        const auto rest = std::ranges::find(now.bursts, burst.id, &BurstView::id);
        const Rect box = is_crumb_kind(level, burst.tile_kind) ? crumb_source(level, burst.tile_kind, 0)
                                                               : part_box(level.tile_kinds[burst.tile_kind],
                                                                          settings.debris.blocks_per_side, 0);
        area += (std::ssize(burst.blocks) - (rest == now.bursts.end() ? 0 : std::ssize(rest->blocks))) *
                box.width * box.height;
    }
    return area;
}

bool is_accounted_for(const Edit& edit, std::int64_t more_pixels, std::int64_t more_tiles) {
    const std::int64_t side_px = 2 * edit.radius_px + 1;
    switch (edit.kind) {
        case EditKind::carve:
        case EditKind::carve_polygon: return more_pixels < 0 && more_tiles == 0;
        case EditKind::fill: return more_pixels > 0 && more_pixels <= side_px * side_px && more_tiles == 0;
        case EditKind::fill_polygon: return more_pixels >= 0 && more_tiles == 0;
        case EditKind::noise: return more_tiles == 0;
        case EditKind::deposit: return more_pixels > 0 && more_tiles == 0;
        case EditKind::crumble: return more_pixels < 0 && more_tiles == 0;

        case EditKind::break_tile: return more_pixels == 0 && more_tiles == -1;
        case EditKind::set_tile: return more_pixels == 0 && std::abs(more_tiles) <= 1;
        // check_settling() counts the pixels of a piece that settles.
        case EditKind::settle_piece:
        case EditKind::restore:
        case EditKind::remove_piece: return true;
        default: return more_pixels == 0 && more_tiles == 0;
    }
}

}  // namespace

Invariants::Invariants(const Simulation& simulation)
    : simulation_(simulation), world_(simulation.world()), before_(simulation.view()) {}

std::vector<std::string> Invariants::check(std::span<const Command> commands) {
    for (const Command& command : commands) {
        if (const auto* change = std::get_if<SetInput>(&command)) inputs_[change->player] = change->input;
        if (const auto* leaving = std::get_if<Leave>(&command)) inputs_.erase(leaving->player);
    }
    const View& view = simulation_.view();
    things_before_ = std::exchange(things_, {});
    longest_step_before_px_ = 0;
    for (const auto& [name, thing] : things_before_) {
        if (!name.starts_with("shot") && !name.starts_with("block"))
            longest_step_before_px_ = std::max(longest_step_before_px_, thing.step_px);
    }
    find_causes();
    check_pixels();
    const std::vector<Obstacle> obstacles = obstacles_in(view, world_);
    for (const Obstacle& was : std::exchange(obstacles_before_, obstacles)) {
        const auto now = std::ranges::find(obstacles, was.id, &Obstacle::id);
        if (now == obstacles.end() || now->piece != was.piece) causes_.broken_bodies.push_back(was);
    }
    for_each_character(view, [&](const CharacterView& character) {
        // A mounted one goes wherever its seat does.
        if (character.alive && !character.state.mounted) check_character(character, obstacles);
    });
    check_bodies(obstacles);
    check_shots_and_blocks();
    before_ = view;
    return std::exchange(failures_, {});
}

std::string Invariants::still_moving() const {
    return simulation_.tick() < last_moved_at_ + ticks_in(0.5) ? last_moved_ : "";
}

void Invariants::fail(std::string_view law, const std::string& what) {
    failures_.push_back(fmt::format("{}: {}", law, what));
}

void Invariants::find_causes() {
    causes_before_ = std::exchange(causes_, {});
    for (const Event& event : simulation_.events()) {
        const std::string target = event.text.substr(event.text.find(' ') + 1);
        if (event.type == EventType::script_error) fail("valid calls", event.text);
        if (event.type == EventType::spawned)
            causes_.placed.insert({"player " + event.player, fmt::format("character {}", event.character)});
        if (event.text.starts_with("moved "))
            causes_.placed.insert({"player " + target, "character " + target, "prop " + target});

        causes_.new_round |= event.type == EventType::round_started;
        causes_.speed_given |=
            event.type == EventType::explosion || event.text == "pushed" || event.text.starts_with("moved ");
    }
    // A prop that is let go may be inside others, or far from its joints.
    const View& view = simulation_.view();
    for (const PropView& was : before_.props) {
        const auto now = std::ranges::find(view.props, was.id, &PropView::id);
        if (!was.is_attached() || now == view.props.end() || now->is_attached()) continue;
        causes_.speed_given = true;
        causes_.let_go.insert(fmt::format("prop {}", was.id));
    }
    for (const Edit& edit : simulation_.edits()) {
        causes_.ground_added |= edit.kind == EditKind::fill || edit.kind == EditKind::fill_polygon ||
                                edit.kind == EditKind::set_tile || edit.kind == EditKind::noise;
        causes_.ground_settled |= edit.kind == EditKind::settle_piece || edit.kind == EditKind::deposit;
    }
}

void Invariants::check_pixels() {
    if (causes_.ground_settled) walls_before_settling_ = world_.blocked();
    for (const Edit& edit : simulation_.edits()) {
        if (edit.kind == EditKind::remove_piece) check_removal(*world_.piece(edit.target));
        if (edit.kind == EditKind::settle_piece || edit.kind == EditKind::deposit) check_settling(edit);
        if (edit.kind == EditKind::crumble && !has_new_debris() && !causes_.new_round)
            fail("pixels are conserved", "loose ground left no grains");
        const Matter before(world_);
        world_.apply(edit);
        const Matter after(world_);
        if (edit.kind == EditKind::crumble) running_pixels_ += before.pixels - after.pixels;
        if (!is_accounted_for(edit, after.pixels - before.pixels, after.tiles - before.tiles)) {
            fail("pixels are conserved",
                 fmt::format("an edit of kind {} added {} pixels and {} tiles", static_cast<int>(edit.kind),
                             after.pixels - before.pixels, after.tiles - before.tiles));
        }
    }
    const World& real = simulation_.world();
    if (world_.terrain_checksum() != real.terrain_checksum() ||
        world_.tiles_checksum() != real.tiles_checksum() ||
        world_.pieces_checksum() != real.pieces_checksum())
        fail("pixels are conserved", "the ground changed without an edit");
    if (!simulation_.edits().empty() && real.terrain().count() != real.terrain_pixels())
        fail("pixels are conserved", "the count of terrain pixels is wrong");
    if (real.pieces().size() != simulation_.view().pieces.size())
        fail("pixels are conserved", "a piece has pixels but no body, or a body but no pixels");
}

bool Invariants::has_new_debris() const {
    const auto& bursts = simulation_.view().bursts;
    return !bursts.empty() && bursts.back().born == simulation_.tick();
}

/// A piece keeps its area, a heap has no more than its blocks with their gaps and ramps, and neither covers
/// anyone.
void Invariants::check_settling(const Edit& edit) {
    World after = world_;
    const Rect changed = after.apply(edit);
    Mask added = after.blocked().cropped(changed);
    added.erase(world_.blocked());
    const Settings& settings = simulation_.setup().settings;
    if (const auto piece = world_.piece(edit.target)) {
        if (std::abs(added.count() - piece->pixels) * 50 >= piece->pixels)
            fail("pixels are conserved",
                 fmt::format("a piece of {} pixels settled as {}", piece->pixels, added.count()));
    } else if (added.count() >
               3 * area_of_lost_blocks(before_, simulation_.view(), world_.level(), settings)) {
        fail("pixels are conserved", fmt::format("{} pixels settled out of too few blocks", added.count()));
    }
    if (edit.kind == EditKind::deposit) {
        running_pixels_ -= loose_pixels(changed, world_.level(), added, after.paint()).count();
        if (running_pixels_ < 0) fail("pixels are conserved", "more sand settled than had run");
    }
    if (!causes_.placed.empty() || causes_.new_round) return;
    for_each_character(before_, [&](const CharacterView& was) {
        for_each_character(simulation_.view(), [&](const CharacterView& now) {
            const bool is_the_same =
                now.id == was.id && now.alive && was.alive && now.state.tuning == was.state.tuning;
            if (is_the_same && added.any(character_box(was.state, settings)))
                fail("settling buries nobody", fmt::format("character {}", was.id));
        });
    });
}

/// A piece goes only by falling out of the level, or by crumbling into debris.
void Invariants::check_removal(const Piece& piece) {
    constexpr int pixels_a_block = 16;
    running_pixels_ += loose_pixels(piece.terrain.area(), world_.level(), piece.terrain, piece.paint).count();
    const auto was = things_before_.find(fmt::format("piece {}", piece.id));
    const bool fell_out =
        was != things_before_.end() &&
        !world_.level().bounds.grown(-round_to_int(was->second.step_px)).contains(pixel_at(was->second.core));
    if (!fell_out && !has_new_debris() && piece.pixels > 4 * pixels_a_block && !causes_.new_round &&
        !causes_.ground_added)
        fail("pixels are conserved",
             fmt::format("piece {} of {} pixels left nothing", piece.id, piece.pixels));
}

void Invariants::check_character(const CharacterView& character, std::span<const Obstacle> obstacles) {
    const Settings& settings = simulation_.setup().settings;
    const Surroundings around{settings, world_.blocked(), obstacles, &world_.level(),
                              simulation_.view().zones};
    const std::string name = fmt::format("character {}", character.id);
    if (!character.name.empty() && causes_.placed.contains("player " + character.name))
        causes_.placed.insert(name);
    const Rect box = character_box(character.state, settings);
    const std::string who = name + " at " + place_text(to_vec(character.state.centre));
    // After a character's move, the rules may put a prop on it or seal it in. By its next it is clear, or
    // dead.
    if (world_.blocked().any(box) && !causes_.ground_added) fail("nothing is inside a solid", who);
    std::set<EntityId> inside;
    if (world_.blocked().any(box)) inside.insert(0);
    for (const Obstacle& body : obstacles) {
        if (body.overlaps(box)) inside.insert(body.id);
    }
    for (const EntityId body : std::exchange(bodies_around_[name], inside)) {
        if (inside.contains(body)) fail("nobody is inside a body", fmt::format("{} in {}", who, body));
    }
    follow(name, {to_vec(character.state.centre) + Vec2{0.5F, 0.5F}}, 1);

    const CharacterView* before = nullptr;
    for_each_character(before_, [&](const CharacterView& one) {
        if (one.id == character.id && !one.state.mounted) before = &one;
    });
    if (before == nullptr || causes_.placed.contains(name) || causes_.ground_added) return;
    // One that a body has landed on gets out from under it, however large that is. A rider goes as fast as
    // its body. The body may have been blown apart later in the tick.
    const Rect box_before = character_box(before->state, settings);
    const auto may_have_landed = [&](const Obstacle& body) {
        return body.overlaps(box_before, longest_step_before_px_);
    };
    const bool is_displaced = before->state.support != 0 || !around.is_free(box_before) ||
                              std::ranges::any_of(causes_.broken_bodies, may_have_landed);
    if (things_[name].step_px > longest_character_step_px && !is_displaced)
        fail("nothing jumps", fmt::format("{} came {:.0f} px", who, things_[name].step_px));

    // Only a player's input can be seen from outside.
    if (before->name != character.name || !inputs_.contains(character.name)) return;
    // One that is still partly in a ramp may be carried or nudged off its lower end, and walk back under it.
    if (!is_displaced || !around.has_platform(box_before)) check_platforms(*before, character);

    // What a client works out from the view, in a tick in which nothing but the movement could touch it.
    const bool is_undisturbed = simulation_.edits().empty() && simulation_.events().empty() &&
                                !before_.round.over && before_.zones == simulation_.view().zones &&
                                before_.props.size() == simulation_.view().props.size() &&
                                !causes_.speed_given && before->state.tuning == character.state.tuning;
    if (!is_undisturbed) return;
    const MoveState predicted = move(before->state, inputs_[character.name], around);
    if (predicted.centre != character.state.centre && is_free(predicted.centre, around, predicted.tuning))
        fail("prediction agrees", who + " was predicted at " + place_text(to_vec(predicted.centre)));
}

void Invariants::check_platforms(const CharacterView& before, const CharacterView& now) {
    if (inputs_[now.name].climb > 0) return;
    const Settings& settings = simulation_.setup().settings;
    const Rect from = character_box(before.state, settings);
    const Rect to = character_box(now.state, settings);
    const Surroundings around{settings, world_.blocked(), {}, &world_.level()};
    // One that has grown may have stepped off the end first, and a rider may have been swung round it.
    const int step_px = from.width == to.width && before.state.support == 0 ? 0 : 5;
    const int left = std::max(from.x, to.x) + step_px;
    const Rect passed{left, from.bottom(), std::min(from.right(), to.right()) - step_px - left,
                      to.bottom() - from.bottom()};
    if (!passed.empty() && around.has_platform(passed))
        fail("platforms hold",
             fmt::format("player {} at {}", now.name, place_text(to_vec(now.state.centre))));
}

void Invariants::check_bodies(std::span<const Obstacle> obstacles) {
    const View& view = simulation_.view();
    for (const PropView& prop : view.props) {
        const bool is_dynamic =
            prop.user_kind == 0 || world_.level().kinds[prop.user_kind - 1].body == KindBody::dynamic;
        if (!is_dynamic || prop.is_attached()) continue;
        const std::string name = fmt::format("prop {}", prop.id);
        follow(name, {prop.pose.position()}, body_grace_ticks);
        check_jump(name);
        check_platforms(name, std::ranges::find(obstacles, prop.id, &Obstacle::id)->bounds);
    }
    for (const Obstacle& placed : obstacles) {
        if (!placed.piece) continue;
        const std::string name = fmt::format("piece {}", placed.id);
        const auto was = things_before_.find(name);
        const bool is_uncut = was != things_before_.end() && was->second.piece == placed.piece;
        const Vec2 core = is_uncut ? was->second.local_core : core_of(*placed.piece);
        if (!is_uncut) causes_.placed.insert(name);
        follow(name, {placed.frame.to_world(core), placed.piece, core}, body_grace_ticks);
        check_jump(name);
        check_platforms(name, placed.bounds);
    }
    for (std::size_t i = 0; i < view.seesaws.size(); ++i) {
        const std::string name = fmt::format("seesaw {}", i + 1);
        things_[name].core = view.seesaws[i].pose.frame().to_world({60, 0});
        things_[name].step_px =
            length(things_[name].core - before_.seesaws[i].pose.frame().to_world({60, 0}));
        if (things_[name].step_px < 0.01F) continue;
        last_moved_ = name;
        last_moved_at_ = view.tick;
    }
}

/// A body that was wholly above a level platform, and is nowhere near its ends, does not sink to its core.
void Invariants::check_platforms(const std::string& name, Rect bounds) {
    const Level& level = world_.level();
    Thing& now = things_[name];
    const auto was = things_before_.find(name);
    const bool was_put = was == things_before_.end() || causes_.placed.contains(name) || causes_.new_round ||
                         causes_.ground_added;
    if (was_put) return;
    const Rect above = was->second.clear_of_platforms;
    now.clear_of_platforms = has_platform_top(level, bounds.grown(-2)) ? above : bounds;
    if (above.empty()) return;
    const Rect way = enclosing(above, bounds);
    for (int y = above.bottom() - 2; y < pixel_at(now.core).y; ++y) {
        int x = way.x;
        while (x < way.right() && has_platform_top(level, {x, y, 1, 1})) ++x;
        if (x == way.right()) fail("platforms hold", name + " at " + place_text(now.core));
    }
}

void Invariants::check_shots_and_blocks() {
    const View& view = simulation_.view();
    for (const ProjectileView& shot : view.projectiles) {
        const std::string name = fmt::format("shot {}", shot.id);
        follow(name, {to_vec(shot.position) * (1.0F / subpixels_per_px)}, endless_grace);
        const Weapon& weapon = simulation_.setup().settings.weapons[shot.weapon];
        const bool may_rest = weapon.bounce > 0 || weapon.fuse > 0 || weapon.gravity != 0;
        if (!may_rest && things_before_.contains(name) && things_[name].step_px < 0.02F)
            fail("no shot hangs", name + " at " + place_text(things_[name].core));
    }
    for (const BurstView& burst : view.bursts) {
        for (const BlockView& block : burst.blocks) {
            follow(fmt::format("block {}.{}", burst.id, block.part),
                   {to_vec({block.x, block.y}) * (1.0F / block_steps_per_px)}, body_grace_ticks);
        }
    }
}

void Invariants::follow(const std::string& name, Thing now, int grace_ticks) {
    const auto was = things_before_.find(name);
    const bool is_known = was != things_before_.end() && !causes_.new_round;
    if (is_inside(world_.blocked(), now.core))
        now.ticks_buried = 1 + (is_known ? was->second.ticks_buried : 0);
    if (now.ticks_buried == grace_ticks + 1)
        fail("nothing is inside a solid", name + " at " + place_text(now.core));
    if (is_known && !causes_.placed.contains(name)) {
        const Vec2 from = was->second.core;
        now.step_px = length(now.core - from);
        // What a fill buries, or is let go in a wall, is lifted out through terrain, but never through what
        // nothing can break.
        const bool may_be_lifted = causes_.let_go.contains(name) || causes_before_.let_go.contains(name) ||
                                   causes_.ground_added || causes_before_.ground_added ||
                                   (causes_.ground_settled && name.starts_with("block"));
        const bool is_rigid = name.starts_with("prop") || name.starts_with("piece");
        const Mask& walls =
            may_be_lifted || (is_rigid && was->second.ticks_buried > 0) ? world_.solid() : world_.blocked();
        // Ground that has only just settled, behind it, was not in its way.
        if (is_walled_off(walls, from, now.core) &&
            (!causes_.ground_settled || is_walled_off(walls_before_settling_, from, now.core)))
            fail("nothing crosses a solid",
                 fmt::format("{} from {} to {}", name, place_text(from), place_text(now.core)));
    }
    if (!is_known || now.step_px > 0.01F) {
        last_moved_ = name + " at " + place_text(now.core);
        last_moved_at_ = simulation_.tick();
    }
    things_[name] = std::move(now);
}

void Invariants::check_jump(const std::string& name) {
    if (causes_.speed_given || causes_.ground_added || causes_.new_round)
        jumps_allowed_until_ = simulation_.tick() + 3;
    if (simulation_.tick() == jumps_allowed_until_ &&
        std::ranges::any_of(simulation_.view().joints, is_far_apart))
        ++jumps_allowed_until_;
    const Thing& thing = things_[name];
    if (thing.step_px > sudden_px + 2 * longest_step_before_px_ && simulation_.tick() > jumps_allowed_until_)
        fail("nothing jumps",
             fmt::format("{} at {} came {:.0f} px", name, place_text(thing.core), thing.step_px));
}

}  // namespace rubble
