// Load. Only the server decides what breaks, and its verdict is an ordinary edit: a crack, after which
// collapse does the rest.
//
// Ground is examined only where it has been cut, or where more weight has come to rest, and on a budget of
// work a tick. An examination reads the Structure there and takes its overloaded sections as broken, again
// and again, until what is left stands. Only the cracks around ground that would then fall count: a thin prop
// under a sound roof yields and passes its load on, and nobody need hear of it. An examination reads only so
// far, so what would fall gets a second look from its own crack, and then a warning. A second later it is
// examined from there again, and breaks if it still would.
//
// A level stands as it was drawn. So an overloaded section is compared with the same place in the ground as
// the round began, and is excused unless it has been thinned, has lost a support or bears twice as much.
// Ground that has settled is excused as well until something disturbs it, since it lay still as a piece on
// those same small contacts.
#include "server/sim/stress/stress.h"

#include <algorithm>
#include <utility>

#include "common/core/polygon.h"

namespace rubble {
namespace {

constexpr Tick warning_ticks = ticks_per_second;
/// Cuts that come close together in time and place are examined as one.
constexpr Tick check_delay_ticks = 6;
constexpr int widest_check_px = 256;
constexpr std::size_t most_checks = 256;
constexpr std::size_t most_warnings = 1'024;
constexpr std::size_t runs_an_examination = 4'096;
constexpr std::int64_t stress_work_a_tick = 4'000;
constexpr int most_crack_rounds = 8;
constexpr int settled_cell_px = 8;
constexpr int load_square_px = 32;
constexpr float resting_px_per_s = 30;

Rect settled_cells(Rect rect) {
    const Pixel first{floor_div(rect.x, settled_cell_px), floor_div(rect.y, settled_cell_px)};
    return {first.x, first.y, floor_div(rect.right() - 1, settled_cell_px) + 1 - first.x,
            floor_div(rect.bottom() - 1, settled_cell_px) + 1 - first.y};
}

void put_chunks(Mask& mask, const SomeChunks& chunks) {
    for (const auto& [index, bits] : chunks) {
        if (index >= mask.chunks().size()) throw InputError("a chunk of the ground is out of range");
        mask.set_chunk(index, bits);
    }
}

bool has_levels_solids(const World& world) {
    return &world.solid() == &world.level().solid;
}

bool stands_as_drawn(const StressContext& context, const Body& body) {
    const Prop* prop = find_component(context.props, body.id);
    const std::vector<PropDefinition>& drawn = context.ground.ground.world.level().props;
    return prop != nullptr && prop->definition >= 0 && prop->definition < std::ssize(drawn) &&
           length(prop->pose.position() - drawn[prop->definition].centre) <= 16;
}

/// Visits the characters, bodies and blocks that are at rest in an area.
template <typename Visit>
void for_each_resting_weight(const StressContext& context, Rect area, Visit visit) {
    const Bodies& bodies = context.ground.bodies;
    bodies.query(area, {BodyKind::character}, [&](const Body& body) {
        if (body.is_mounted || find_component(context.characters, body.id)->state.grounded)
            visit({body.bounds, body.weight * crate_weight_px, nullptr, body.weight <= 2});
    });
    bodies.query(area, loose_kinds, [&](const Body& body) {
        if (body.rigid->GetType() != b2_dynamicBody ||
            length(to_px(body.rigid->GetLinearVelocity())) > resting_px_per_s)
            return;
        visit({body.bounds, body.rigid->GetMass() * unit_area_px, &bodies.obstacle(body.id),
               stands_as_drawn(context, body)});
    });
    const pile::Blocks& blocks = context.debris.pile.blocks();
    for (pile::BlockIndex slot = 1; slot < blocks.end(); ++slot) {
        const pile::Block& block = blocks.states[slot];
        if (!block.is_asleep() && !(block.is_awake() && block.calm_ticks > 0)) continue;
        const Pixel centre = rounded(block.calm_centre);
        const Rect box = Rect{centre.x, centre.y, 0, 0}.grown(std::max(round_to_int(block.radius * 0.8F), 1));
        if (overlap(box, area)) visit({box, block.mass});
    }
}

std::vector<GroundLoad> loads_over(const StressContext& context, const ColumnRuns& runs, Rect ground) {
    // A stack may reach far above it.
    const int top = context.ground.ground.world.blocked().area().y - 256;
    std::vector<RestingWeight> weights;
    for_each_resting_weight(context, {ground.x, top, ground.width, ground.bottom() - top},
                            [&](const RestingWeight& weight) { weights.push_back(weight); });
    return ground_loads(runs, std::move(weights));
}

bool is_overloaded(std::span<const CrossSection> sections) {
    return std::ranges::any_of(sections, [](const CrossSection& section) { return section.stress > 1; });
}

/// Whether it is thinner, or has lost a support. More stress alone does not make it weaker: among caves, any
/// small cut sends some weight along other paths.
bool was_cut(const CrossSection& now, const CrossSection& then) {
    const bool is_thinner = now.place.width < then.place.width || now.place.height < then.place.height;
    return is_thinner || (then.is_shared && !now.is_shared);
}

/// A structure as it was when the round began, under its own weight.
class DrawnStructure {
public:
    DrawnStructure(const StructureSource& now, const Mask& drawn, std::span<const Rect> seeds,
                   Structure::Window window)
        : runs_(runs_of(
              drawn, {window.left - 1, drawn.area().y, window.right - window.left + 3, drawn.area().height})),
          structure_({now.world, now.strength_px, drawn, runs_, now.holds, now.islands}, seeds, window),
          sections_(structure_.bear({})) {}

    std::int64_t work() const { return structure_.work(); }

    /// Leaves a section that has not been weakened only the stress that it was not drawn to bear. Where it
    /// was drawn past its strength, it counts as twice as strong as it needed to be, and just
    /// short of it, as a tenth stronger.
    void excuse(std::span<CrossSection> sections, Structure& structure, std::vector<GroundLoad> loads) const {
        const bool has_expected =
            std::erase_if(loads, [](const GroundLoad& load) { return load.is_expected; }) > 0;
        // Each is dear, and seldom needed.
        std::vector<CrossSection> bare;
        std::vector<CrossSection> burdened;
        const auto stress_in = [&](std::vector<CrossSection>& found, std::span<const GroundLoad> on,
                                   std::size_t i) {
            if (found.empty()) found = structure.bear(on);
            return found[i].stress;
        };
        for (std::size_t i = 0; i < sections.size(); ++i) {
            if (sections[i].stress <= 1) continue;
            const CrossSection* then = structure_.counterpart(sections_, sections[i]);
            if (then == nullptr ||
                (was_cut(sections[i], *then) && stress_in(bare, {}, i) > 1.1F * then->stress))
                continue;
            if (has_expected) sections[i].stress = stress_in(burdened, loads, i);
            sections[i].stress /= then->stress > 1 ? 2 * then->stress : std::max(1.1F * then->stress, 1.0F);
        }
    }

private:
    ColumnRuns runs_;
    Structure structure_;
    std::vector<CrossSection> sections_;
};

/// The gap that a crack leaves. It is wide enough for a slab to slip through, and a neck loses some height.
Rect gap_of(const CrossSection& crack, const Mask& blocked) {
    const Rect place = crack.place;
    if (!crack.is_neck) {
        const int more = std::min(1 + place.height / 128, 4);
        return {place.x - more, place.y, 1 + 2 * more, place.height};
    }
    const Rect around{place.x - 2, place.y, place.width + 4, 1};
    const auto is_narrow = [&](int y) {
        return !blocked.at({around.x, y}) && !blocked.at({around.right() - 1, y});
    };
    Rect gap = place;
    for (const int step : {-1, 1}) {
        for (int rows = 1; rows <= 16 && is_narrow(place.y + step * rows); ++rows)
            gap = enclosing(gap, around.moved({0, step * rows}));
    }
    return gap;
}

void open_crack(const GroundContext& context, const CrossSection& crack, const std::string& by) {
    const World& world = context.ground.world;
    const Rect gap = gap_of(crack, world.blocked());
    for (const TileAddress tile : world.breakable_tiles_near(crack.place))
        hit_tile(context, {tile, 0, INT32_MAX}, by);
    apply_edit(context.ground,
               carve_polygon_edit(box_polygon(to_vec({gap.x, gap.y}), to_vec({gap.width, gap.height}))), by);
}

void warn_of(EventLog& events, const FreedGround& ground, const std::string& by) {
    for (const CrossSection& crack : ground.cracks) {
        const Rect place = crack.place;
        events.report({.type = EventType::strained,
                       .player = by,
                       .at = {place.x + place.width / 2, place.y + place.height / 2},
                       .amount = static_cast<int>(ground.pixels),
                       .at2 = Pixel{place.right() - 1, place.bottom() - 1}});
    }
}

/// Digging may go on during a warning, so ground is the same if half of it is.
bool is_mostly_within(Rect bounds, Rect other) {
    const Rect both = intersection(bounds, other);
    return 2 * std::int64_t{both.width} * both.height >= std::int64_t{bounds.width} * bounds.height;
}

}  // namespace

Stress::Stress(const World& world)
    : world_(world),
      runs_(runs_of(world.blocked(), everywhere)),
      holds_(hold_runs(world, everywhere)),
      has_levels_holds_(has_levels_solids(world)),
      drawn_(world.blocked()),
      settled_(settled_cells(drawn_.area())) {}

Stress::Stress(const World& world, const SavedStress& saved) : Stress(world) {
    put_chunks(drawn_, saved.drawn);
    put_chunks(settled_, saved.settled);
    for (const auto& chunk : saved.drawn) changed_chunks_.insert(chunk.first);
    for (const Rect place : saved.unchecked) queue({place});
}

void Stress::begin_round() {
    const Mask& blocked = world_.blocked();
    for (std::uint32_t index = 0; index < blocked.chunks().size(); ++index) {
        if (drawn_.chunks()[index] != blocked.chunks()[index]) changed_chunks_.insert(index);
    }
    for (const std::uint32_t index : std::exchange(changed_chunks_, {})) {
        drawn_.set_chunk(index, blocked.chunks()[index]);
        runs_.refresh(blocked.chunk_rect(index));
    }
    if (!has_levels_holds_ || !has_levels_solids(world_)) holds_ = hold_runs(world_, everywhere);
    has_levels_holds_ = has_levels_solids(world_);
    settled_ = Mask(settled_.area());
    checks_.clear();
    warnings_.clear();
    loads_.clear();
    debt_ = 0;
}

SavedStress Stress::save() const {
    SavedStress saved;
    for (const std::uint32_t index : changed_chunks_) {
        if (drawn_.chunks()[index] != world_.blocked().chunks()[index])
            saved.drawn.emplace_hint(saved.drawn.end(), index, drawn_.chunks()[index]);
    }
    for (std::uint32_t index = 0; index < settled_.chunks().size(); ++index) {
        if (settled_.chunks()[index] != Chunk{}) saved.settled.emplace(index, settled_.chunks()[index]);
    }
    for (const Warning& warning : warnings_) saved.unchecked.push_back(warning.place);
    for (const Check& check : checks_) saved.unchecked.push_back(check.place);
    return saved;
}

void Stress::serialize(Archive& archive) {
    const auto serialize_check = [&](Check& check) {
        archive(check.place, check.due, check.by, check.is_second_look);
        archive.require(
            check.place == intersection(check.place, drawn_.area()) && check.by.size() <= max_name_bytes,
            "a place under load");
    };
    checks_.resize(archive.count(checks_.size(), 2 * most_checks));
    for (Check& check : checks_) serialize_check(check);
    archive.list(warnings_, most_warnings, [&](Warning& warning) {
        serialize_check(warning);
        archive(warning.bounds);
    });
    std::vector<std::pair<std::pair<int, int>, float>> loads(loads_.begin(), loads_.end());
    archive.list(loads, SIZE_MAX,
                 [&](auto& load) { archive(load.first.first, load.first.second, load.second); });
    if (archive.is_loading()) loads_ = {loads.begin(), loads.end()};
    archive.between(debt_, 0, 1e12, "the work on load");
}

void Stress::note_cuts(std::span<const Cut> cuts, Tick tick) {
    has_levels_holds_ = has_levels_holds_ && has_levels_solids(world_);
    for (const Cut& cut : cuts) {
        if (cut.rect.empty()) continue;
        // Building may have set or cleared a solid tile.
        if (cut.builds && !cut.settles) holds_.refresh(cut.rect);
        settled_.fill(settled_cells(cut.rect.grown(cut.settles ? 2 : 32)), cut.settles);
        queue({cut.rect.grown(1), tick + check_delay_ticks, cut.by});
    }
}

void Stress::note_changes(std::span<const Rect> changed) {
    for (const Rect rect : changed) {
        runs_.refresh(rect);
        drawn_.for_each_chunk_under(
            rect, [&](std::size_t index) { changed_chunks_.insert(static_cast<std::uint32_t>(index)); });
    }
}

void Stress::queue(Check check) {
    check.place = intersection(check.place, drawn_.area());
    if (check.place.empty()) return;
    auto near = std::ranges::find_if(checks_, [&](const Check& other) {
        return !other.is_second_look && overlap(other.place.grown(32), check.place);
    });
    if (near == checks_.end() && checks_.size() < most_checks) return checks_.push_back(std::move(check));
    if (near == checks_.end()) (--near)->is_second_look = false;
    near->place = enclosing(near->place, check.place);
    if (!check.by.empty()) near->by = std::move(check.by);
}

/// Queues the squares that bear more than they did.
void Stress::review_loads(const StressContext& context) {
    std::map<std::pair<int, int>, float> loads;
    for_each_resting_weight(context, everywhere, [&](const RestingWeight& weight) {
        const Rect box = weight.bounds;
        const int x = box.x + box.width / 2;
        // Someone who walks over thick ground adds nothing to speak of.
        const auto below = runs_.at(x, {box.bottom(), box.bottom() + 2});
        if (weight.is_expected && !below.empty() && below.front().height() > 96) return;
        const auto square = std::pair(floor_div(box.bottom(), load_square_px), floor_div(x, load_square_px));
        const float before = loads[square];
        loads[square] += weight.weight;
        const auto known = loads_.find(square);
        const float bearable = known == loads_.end() ? 0 : known->second * 1.02F;
        if (before > bearable || before + weight.weight <= bearable) return;
        queue({enclosing(box, {square.second * load_square_px, square.first * load_square_px, load_square_px,
                               load_square_px})
                   .grown(4),
               context.tick});
    });
    loads_ = std::move(loads);
}

/// Clears the stress of what has settled, and of what is too near the window's edge to judge.
void Stress::excuse(std::span<CrossSection> sections, const Structure& structure) const {
    const auto has_settled = [&](int x, int y) { return settled_.any(settled_cells({x, y, 1, 1})); };
    for (CrossSection& section : sections) {
        const Rect place = section.place;
        if (section.stress > 1 &&
            (!structure.is_well_inside(place) ||
             (has_settled(place.x, place.y) && has_settled(place.right() - 1, place.bottom() - 1))))
            section.stress = 0;
    }
}

std::vector<FreedGround> Stress::find_failures(const StressContext& context, Rect place) {
    const StructureSource source{world_,         context.settings.strength, world_.blocked(), runs_, holds_,
                                 context.islands};
    Structure first_look(source, {&place, 1}, {place.x - widest_check_px, place.right() + widest_check_px},
                         runs_an_examination);
    std::vector<GroundLoad> loads;
    const auto bear = [&](Structure& structure) {
        std::vector<CrossSection> sections = structure.bear(loads);
        excuse(sections, structure);
        return sections;
    };
    if (first_look.can_break()) loads = loads_over(context, runs_, first_look.bounds());
    const bool is_sound = !first_look.can_break() || !is_overloaded(bear(first_look));
    debt_ += first_look.work();
    if (is_sound) return {};

    // What a search finds depends on where it starts, so the ground now and as drawn are read alike.
    const std::vector<Rect> seeds = first_look.parts();
    Structure structure(source, seeds, first_look.window());
    const DrawnStructure drawn(source, drawn_, seeds, first_look.window());
    int rounds = 0;
    for (; rounds < most_crack_rounds; ++rounds) {
        std::vector<CrossSection> sections = bear(structure);
        if (is_overloaded(sections)) drawn.excuse(sections, structure, loads);
        if (!is_overloaded(sections)) break;
        structure.crack(structure.weakest(sections));
    }
    debt_ += structure.work() + drawn.work();
    return rounds == 0 ? std::vector<FreedGround>() : structure.freed();
}

/// Warns of ground that would fall if this is a second look from one of its cracks. If not, it asks for one.
void Stress::suspect(const StressContext& context, const Check& check, const FreedGround& ground) {
    if (!check.is_second_look) {
        const Rect place = intersection(ground.cracks.front().place.grown(2), drawn_.area());
        if (checks_.size() < 2 * most_checks) checks_.push_front({place, context.tick, check.by, true});
        return;
    }
    const auto is_here = [&](const CrossSection& crack) { return overlap(crack.place, check.place); };
    if (warnings_.size() == most_warnings || std::ranges::none_of(ground.cracks, is_here)) return;
    warnings_.push_back({{check.place, context.tick + warning_ticks, check.by}, ground.bounds});
    warn_of(context.ground.events, ground, check.by);
}

/// Breaks what would fall, if its warning has run out, and warns of the rest. Says whether any broke.
bool Stress::examine(const StressContext& context, const Check& check) {
    const std::uint32_t edits_before = context.ground.ground.edit_count;
    for (const FreedGround& ground : find_failures(context, check.place)) {
        const auto warned = std::ranges::find_if(warnings_, [&](const Warning& warning) {
            return is_mostly_within(ground.bounds, warning.bounds);
        });
        if (warned == warnings_.end()) {
            suspect(context, check, ground);
        } else if (warned->due <= context.tick) {
            for (const CrossSection& crack : ground.cracks) open_crack(context.ground, crack, warned->by);
        }
    }
    return context.ground.ground.edit_count != edits_before;
}

bool Stress::step(const StressContext& context) {
    debt_ = std::max<std::int64_t>(debt_ - stress_work_a_tick, 0);
    if (context.tick % (ticks_per_second / 4) == 0) review_loads(context);
    // A warning that has run out comes before the budget, though only one in a tick.
    if (!warnings_.empty() && warnings_.front().due <= context.tick) {
        const bool has_cracked = examine(context, Check(warnings_.front()));
        warnings_.erase(warnings_.begin());
        if (has_cracked) return true;
    }
    while (debt_ < stress_work_a_tick && !checks_.empty() && checks_.front().due <= context.tick) {
        Check check = checks_.front();
        checks_.pop_front();
        if (const Rect place = check.place; place.width > widest_check_px) {
            check.place.width = widest_check_px;
            checks_.push_back({{check.place.right(), place.y, place.width - widest_check_px, place.height},
                               check.due,
                               check.by});
        }
        if (examine(context, check)) return true;
    }
    return false;
}

}  // namespace rubble
