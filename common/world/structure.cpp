// Statics, by the beam theory of a first course, on the ground's own pixels.
//
// Each unbroken run of ground in a column is a node, linked to the runs that it touches on either side. A
// mountain and a plank of the same width thus cost the same. A run with a solid, an anchor or the level's
// edge in it is a root. Every other run overhangs, and passes its weight, and all that it is given, one
// column nearer to the nearest root. A link of height h that carries a weight W with a moment M bears W/h +
// 6M/h². A ledge 16 px thick and L long has 3L²/16 at its root, which turns a `strength` into a stress.
//
// Beams suit thin ground. Among many caves hardly a column is clear down to a hold, and beams would lead a
// whole hill through a few links. Real ground arches over its caves. So support also spreads upwards from the
// roots at 45 degrees, through ground that is thick and past no neck, and a run that is mostly within it is a
// root too.
//
// A link that carries nothing closes a loop: it is the middle of a span. That can bend too, so the links of
// the loop are relieved of half of the moment that it could bear. A uniform slab then spans 2.4 times as far
// as it reaches, as an elastic one does, and a thick one may rest on thin ends.
//
// Columns cannot show a neck that is crushed or pulled apart, so narrow rows are looked for wherever a run's
// side opens to the air. What a row bears is the sum of all that enters its runs on one side of it. A neck
// bends only if it is the sole support of that: a prop under a roof is only pressed.
#include "common/world/structure.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <numeric>
#include <queue>
#include <ranges>
#include <tuple>
#include <utility>

#include "common/core/polygon.h"

namespace rubble {
namespace {

constexpr int widest_neck_px = 128;
constexpr int thinnest_arch_px = 64;

constexpr float stress_limit_of(double strength_px) {
    return static_cast<float>(3 * strength_px * strength_px / 16);
}

constexpr double bending_strength(double limit, int thickness_px) {
    return limit * thickness_px * thickness_px / 6;
}

/// How many pixels are set in a row from one on, to the right or the left. It stops past the widest neck.
int set_pixels_from(const Mask& mask, Pixel first, int step) {
    int count = 0;
    for (int run = chunk_side_px; run == chunk_side_px && count <= widest_neck_px; count += run) {
        run = step > 0 ? std::countr_one(mask.row_bits({first.x + count, first.y}))
                       : std::countl_one(mask.row_bits({first.x - count - (chunk_side_px - 1), first.y}));
    }
    return count;
}

int row_width_at(const Mask& mask, Pixel pixel) {
    return std::max(set_pixels_from(mask, pixel, 1) + set_pixels_from(mask, pixel, -1) - 1, 0);
}

/// The top pixels of the ground that a weight lies on.
std::vector<Pixel> feet_of(const ColumnRuns& ground, const RestingWeight& weight) {
    constexpr int gap_px = 3;
    const Rect box = weight.bounds;
    const int step = 1 + box.width / 64;
    std::vector<Pixel> feet;
    for (int x = box.x; x < box.right(); x += step) {
        const int highest = weight.shape != nullptr ? box.y : box.bottom() - gap_px;
        for (const ColumnRun run : ground.at(x, {highest, box.bottom() + gap_px})) {
            if (run.top < highest) continue;
            if (weight.shape == nullptr || weight.shape->overlaps({x, run.top - gap_px, step, gap_px}))
                feet.push_back({x, run.top});
        }
    }
    return feet;
}

}  // namespace

std::vector<GroundLoad> ground_loads(const ColumnRuns& ground, std::vector<RestingWeight> weights) {
    const auto cells_of = [](Rect rect) {
        constexpr int cell_px = 4;
        return Rect{floor_div(rect.x, cell_px), floor_div(rect.y, cell_px), rect.width / cell_px + 1,
                    rect.height / cell_px + 1};
    };
    Rect area;
    for (const RestingWeight& weight : weights) area = enclosing(area, cells_of(weight.bounds));
    Mask borne(area);
    std::ranges::stable_sort(weights, std::greater(),
                             [](const RestingWeight& weight) { return weight.bounds.bottom(); });
    std::vector<GroundLoad> loads;
    for (const RestingWeight& weight : weights) {
        const Rect box = weight.bounds;
        std::vector<Pixel> feet = feet_of(ground, weight);
        if (feet.empty()) {
            if (!borne.any(cells_of({box.x, box.bottom(), box.width, 4}))) continue;
            const int middle = box.x + box.width / 2;
            const auto below = ground.at(middle, {box.bottom(), INT32_MAX});
            if (!below.empty()) feet.push_back({middle, below.front().top});
        }
        borne.fill(cells_of(box), true);
        for (const Pixel foot : feet)
            loads.push_back({foot, weight.weight / static_cast<float>(feet.size()), weight.is_expected});
    }
    return loads;
}

ColumnRuns runs_of(const Mask& mask, Rect area) {
    return {intersection(area, mask.area()), [&mask](Pixel first) { return mask.row_bits(first); }};
}

ColumnRuns hold_runs(const World& world, Rect area) {
    area = intersection(area, world.blocked().area());
    Rect anchored;
    for (const Polygon& anchor : world.level().anchors) anchored = enclosing(anchored, bounds_of(anchor));
    Mask anchors(intersection(anchored.grown(1), area));
    for (const Polygon& anchor : world.level().anchors) anchors.fill_polygon(anchor);
    return {area, [&world, anchors = std::move(anchors)](Pixel first) {
                return world.solid().row_bits(first) | (anchors.area().empty() ? 0 : anchors.row_bits(first));
            }};
}

/// Finds a structure's nodes and necks. It goes on through runs that overhang or are in a neck, and stops at
/// other roots.
class StructureSearch {
public:
    explicit StructureSearch(Structure& structure)
        : structure_(structure),
          source_(structure.source_),
          window_(structure.window_),
          middle_(window_.left) {
        // Enough for a crater or a small arch.
        constexpr std::size_t usual_runs = 512;
        slots_.reserve(usual_runs);
        found_.reserve(usual_runs);
        unvisited_.reserve(usual_runs);
    }

    void run(std::span<const Rect> seeds, std::size_t wanted_runs) {
        for (const Rect seed : seeds) {
            for (int x = std::max(seed.x, window_.left); x < seed.right() && x <= window_.right; ++x) {
                for (const ColumnRun& run : source_.runs.at(x, {seed.y, seed.bottom()})) include(x, run);
            }
        }
        for (;;) {
            while (!unvisited_.empty()) {
                const int index = unvisited_.back();
                unvisited_.pop_back();
                visit(index);
            }
            if (at_edges_.empty() || found_.size() >= wanted_runs) break;
            window_ = {window_.left - chunk_side_px, window_.right + chunk_side_px};
            unvisited_.swap(at_edges_);
        }
        for (const int index : at_edges_) {
            found_[index].held = found_[index].rows;
            structure_.is_cut_[found_[index].x == window_.right ? 1 : 0] = true;
        }
        structure_.work_ += std::ssize(found_);
        if (bears_load_) list_nodes();
    }

private:
    using Node = Structure::Node;

    /// Where a column's slots start, or none.
    int& first_slot(int x) {
        std::vector<int>& side = first_slots_[x >= middle_ ? 1 : 0];
        const auto distance = static_cast<std::size_t>(std::abs(x - middle_));
        if (distance >= side.size()) side.resize(distance + chunk_side_px, Structure::none);
        return side[distance];
    }

    ColumnRun held_rows(int x, ColumnRun run) const {
        const Rect bounds = source_.world.level().bounds;
        if (x <= bounds.x || x >= bounds.right() - 1) return run;
        const auto holds = source_.holds.at(x, run);
        const bool reaches_bottom = run.bottom >= bounds.bottom();
        if (holds.empty()) return reaches_bottom ? ColumnRun{run.bottom - 1, run.bottom} : ColumnRun{};
        return {holds.front().top, reaches_bottom ? run.bottom : holds.back().bottom};
    }

    /// `run` must be one of the source's own. Gives its place in found_.
    int include(int x, const ColumnRun& run) {
        const std::span<const ColumnRun> column = source_.runs.at(x);
        int& first = first_slot(x);
        if (first == Structure::none) {
            first = static_cast<int>(slots_.size());
            for (std::size_t i = 0; i < column.size(); ++i) slots_.push_back(Structure::none);
        }
        int& slot = slots_[first + (&run - column.data())];
        if (slot == Structure::none) {
            slot = static_cast<int>(found_.size());
            found_.push_back({.x = x, .rows = run, .held = held_rows(x, run)});
            unvisited_.push_back(slot);
        }
        return slot;
    }

    void visit(int index) {
        const int x = found_[index].x;
        const ColumnRun rows = found_[index].rows;
        const bool leads_on = !found_[index].is_root() || found_[index].is_in_neck;
        bears_load_ = bears_load_ || leads_on;
        if (leads_on && (x == window_.left || x == window_.right)) return at_edges_.push_back(index);
        for (const int side : {-1, 1}) {
            for (const ColumnRun& next : source_.runs.at(x + side, rows)) {
                if (leads_on) include(x + side, next);
                if (next.top > rows.top) try_neck({x, next.top - 1}, -side);
                if (next.bottom < rows.bottom) try_neck({x, next.bottom}, -side);
            }
        }
    }

    /// `end` is one end of a row of ground.
    void try_neck(Pixel end, int inwards) {
        const int width = set_pixels_from(source_.mask, end, inwards);
        const Rect row{inwards > 0 ? end.x : end.x - width + 1, end.y, width, 1};
        if (width > widest_neck_px || row.x <= window_.left || row.right() > window_.right) return;
        const Pixel middle{row.x + width / 2, row.y};
        const int above = row_width_at(source_.mask, middle - Pixel{0, 1});
        const int below = row_width_at(source_.mask, middle + Pixel{0, 1});
        const bool is_narrowest = width <= std::min(above, below) && width < std::max(above, below);
        // Under a cap, the narrowest row may show only on the far side.
        if (!is_narrowest && above <= 2 * width) return;
        if (is_narrowest) structure_.necks_.push_back(row);
        structure_.work_ += width / 4;
        for (int x = row.x; x < row.right(); ++x) {
            for (const ColumnRun& run : source_.runs.at(x, {row.y, row.bottom()})) {
                const int index = include(x, run);
                if (!std::exchange(found_[index].is_in_neck, true) && found_[index].is_root())
                    unvisited_.push_back(index);
            }
        }
    }

    void list_nodes() {
        structure_.nodes_.reserve(found_.size());
        const auto [least, most] = std::ranges::minmax_element(found_, {}, &Node::x);
        for (int x = least->x; x <= most->x; ++x) {
            const int first = first_slot(x);
            if (first == Structure::none) continue;
            for (const int index : std::span(slots_).subspan(first, source_.runs.at(x).size())) {
                if (index != Structure::none) structure_.nodes_.push_back(found_[index]);
            }
        }
        std::vector<Rect>& necks = structure_.necks_;
        std::ranges::sort(necks, {}, [](Rect neck) { return std::pair(neck.x, neck.y); });
        necks.erase(std::unique(necks.begin(), necks.end()), necks.end());
    }

    Structure& structure_;
    const StructureSource& source_;
    Structure::Window& window_;
    int middle_;
    /// For the columns to the left of the middle, and the rest.
    std::vector<int> first_slots_[2];
    /// For each run of each column that has been met: its place in found_, or none.
    std::vector<int> slots_;
    std::vector<Node> found_;
    std::vector<int> unvisited_;
    std::vector<int> at_edges_;
    bool bears_load_ = false;
};

Structure::Structure(const StructureSource& source, std::span<const Rect> seeds, Window window,
                     std::size_t wanted_runs)
    : source_(source), window_(window) {
    StructureSearch(*this).run(seeds, wanted_runs);
    if (nodes_.empty()) return;
    link_nodes();
    hold_arches();
    sample_materials();
    find_paths();
    hold_islands();
}

double Structure::Burden::moment_about(double x) const {
    return std::abs(moment - weight * x);
}

template <typename Visit>
void Structure::for_each_link(int node, Visit visit) const {
    for (const auto& side : nodes_[node].links) {
        for (int link = side.first; link < side.end; ++link) visit(link, links_[link].other(node));
    }
}

int Structure::node_at(Pixel pixel) const {
    if (nodes_.empty() || pixel.x < nodes_.front().x || pixel.x > nodes_.back().x) return none;
    const auto column = static_cast<std::size_t>(pixel.x - nodes_.front().x);
    const auto end = nodes_.begin() + column_starts_[column + 1];
    const auto found = std::partition_point(nodes_.begin() + column_starts_[column], end,
                                            [&](const Node& node) { return node.rows.bottom <= pixel.y; });
    return found != end && found->rows.top <= pixel.y ? static_cast<int>(found - nodes_.begin()) : none;
}

std::vector<Rect> Structure::parts() const {
    std::vector<Rect> rects;
    rects.reserve(nodes_.size());
    for (const Node& node : nodes_) rects.push_back(node.rect());
    return rects;
}

Rect Structure::bounds() const {
    Rect all;
    for (const Node& node : nodes_) all = enclosing(all, node.rect());
    return all;
}

bool Structure::is_well_inside(Rect place) const {
    const int margin = (window_.right - window_.left) / 6;
    return (!is_cut_[0] || place.x > window_.left + margin) &&
           (!is_cut_[1] || place.right() < window_.right - margin);
}

void Structure::link_nodes() {
    const int first_x = nodes_.front().x;
    column_starts_.assign(static_cast<std::size_t>(nodes_.back().x - first_x) + 2, 0);
    for (Node& node : nodes_) {
        ++column_starts_[node.x - first_x + 1];
        node.links[0] = node.links[1] = {};
    }
    std::partial_sum(column_starts_.begin(), column_starts_.end(), column_starts_.begin());
    links_.clear();
    links_.reserve(nodes_.size() + nodes_.size() / 8);
    const auto in_order = [](Pixel place) { return std::pair(place.x, place.y); };
    std::ranges::sort(cut_links_, {}, in_order);
    const auto add = [&](const Link& link) {
        const Pixel place{nodes_[link.left].x, link.rows.top};
        if (link.rows.height() <= 0 || std::ranges::binary_search(cut_links_, in_order(place), {}, in_order))
            return;
        for (auto* side : {&nodes_[link.left].links[1], &nodes_[link.right].links[0]}) {
            if (side->first == side->end) side->first = static_cast<int>(links_.size());
            side->end = static_cast<int>(links_.size()) + 1;
        }
        links_.push_back(link);
    };
    for (std::size_t column = 0; column + 2 < column_starts_.size(); ++column) {
        int left = column_starts_[column];
        int right = column_starts_[column + 1];
        while (left < column_starts_[column + 1] && right < column_starts_[column + 2]) {
            const ColumnRun a = nodes_[left].rows;
            const ColumnRun b = nodes_[right].rows;
            add({left, right, {std::max(a.top, b.top), std::min(a.bottom, b.bottom)}});
            ++(a.bottom < b.bottom ? left : right);
        }
    }
    neck_nodes_.clear();
    for (const Rect neck : necks_) {
        for (int x = neck.x; x < neck.right(); ++x) neck_nodes_.push_back(node_at({x, neck.y}));
    }
}

/// Spreads support from the roots, lowest first. It rises a pixel with each column, and within a run it
/// reaches up to the next neck.
void Structure::hold_arches() {
    // For each node, a linked list of the rows in which a neck crosses it.
    std::vector<int> first_crossings(nodes_.size(), none);
    std::vector<std::pair<int, int>> crossings;
    crossings.reserve(neck_nodes_.size());
    for (const Rect neck : necks_) {
        for (const int node : std::span(neck_nodes_).subspan(crossings.size(), neck.width))
            crossings.emplace_back(neck.y,
                                   std::exchange(first_crossings[node], static_cast<int>(crossings.size())));
    }
    const auto reach_from = [&](int node, int bottom) {
        int top = nodes_[node].rows.top;
        for (int next = first_crossings[node]; next != none; next = crossings[next].second) {
            if (crossings[next].first < bottom) top = std::max(top, crossings[next].first + 1);
        }
        return top;
    };
    // The row above which a node is supported, and the node.
    std::priority_queue<std::pair<int, int>> arrivals;
    for (int index = 0; index < std::ssize(nodes_); ++index) {
        if (nodes_[index].is_root()) arrivals.emplace(nodes_[index].held.bottom, index);
    }
    std::vector<int> reached(nodes_.size(), INT32_MAX);
    while (!arrivals.empty()) {
        const int bottom = arrivals.top().first;
        const int index = arrivals.top().second;
        arrivals.pop();
        if (bottom >= reached[index]) continue;
        Node& node = nodes_[index];
        const int top = reached[index] = reach_from(index, bottom);
        if (bottom - top < thinnest_arch_px) continue;
        if (node.is_root()) {
            node.held.top = std::min(node.held.top, top);
        } else if (2 * (bottom - top) >= node.rows.height()) {
            node.held = {top, bottom};
        }
        for_each_link(index, [&](int link, int next) {
            const ColumnRun rows{std::max(links_[link].rows.top, top),
                                 std::min(links_[link].rows.bottom, bottom) - 1};
            if (rows.height() >= thinnest_arch_px && rows.bottom < reached[next])
                arrivals.emplace(rows.bottom, next);
        });
        ++work_;
    }
}

/// A run has the mean of a few of its pixels. That is dear, so most take it from a like run beside them.
void Structure::sample_materials() {
    constexpr int pitch_px = 8;
    const Level& level = source_.world.level();
    const bool is_uniform = std::ranges::none_of(
        level.materials, [](const Material& material) { return material.strength || material.density != 1; });
    const auto strength_of = [&](const Material& material) {
        return material.strength ? *material.strength : source_.strength_px;
    };
    for (Node& node : nodes_) {
        node.limit = stress_limit_of(source_.strength_px);
        if (is_uniform) continue;
        const int height = node.rows.height();
        if (const auto [first, end] = node.links[0]; end == first + 1 && node.x % pitch_px != 0) {
            const Node& beside = nodes_[links_[first].left];
            if (4 * links_[first].rows.height() >= 3 * std::max(height, beside.rows.height())) {
                std::tie(node.density, node.limit) = std::tie(beside.density, beside.limit);
                continue;
            }
        }
        const int samples = std::clamp(height / pitch_px, 1, 8);
        double density = 0;
        double strength = 0;
        for (int i = 0; i < samples; ++i) {
            const Pixel at{node.x, node.rows.top + height * (2 * i + 1) / (2 * samples)};
            const Material& material = level.material(source_.world.material_at(at));
            density += material.density;
            strength += strength_of(material);
        }
        node.density = static_cast<float>(density / samples);
        node.limit = stress_limit_of(strength / samples);
        work_ += samples;
    }
    for (const Rect neck : necks_) {
        const Material& material =
            level.material(source_.world.material_at({neck.x + neck.width / 2, neck.y}));
        neck_limits_.push_back(stress_limit_of(strength_of(material)));
    }
}

/// A breadth-first search from the roots. Of two ways that are as short, a node takes the thicker.
void Structure::find_paths() {
    order_.clear();
    for (Node& node : nodes_) {
        node.link = node.parent = none;
        node.depth = node.is_root() ? 0 : none;
    }
    const auto spread = [&](int from) {
        for_each_link(from, [&](int link, int to) {
            Node& node = nodes_[to];
            const int depth = nodes_[from].depth + 1;
            if (node.depth == none) {
                order_.push_back(to);
            } else if (node.depth != depth || links_[link].rows.height() <= links_[node.link].rows.height()) {
                return;
            }
            std::tie(node.link, node.parent, node.depth) = std::tuple(link, from, depth);
        });
    };
    for (int node = 0; node < std::ssize(nodes_); ++node) {
        if (nodes_[node].is_root()) spread(node);
    }
    for (std::size_t next = 0; next < order_.size();) spread(order_[next++]);
    work_ += std::ssize(nodes_);
}

/// Takes out of `members` all that are linked to one of them.
std::vector<int> Structure::take_group(int first, std::vector<bool>& members) const {
    if (!members[first]) return {};
    members[first] = false;
    std::vector<int> group{first};
    for (std::size_t next = 0; next < group.size();) {
        for_each_link(group[next++], [&](int /*link*/, int node) {
            if (members[node]) group.push_back(node);
            members[node] = false;
        });
    }
    return group;
}

/// An island holds itself up wherever it is at least half as thick as its thickest.
void Structure::hold_islands() {
    const auto is_afloat = [&](const Node& node) {
        const Mask* islands = source_.islands;
        return node.depth == none || (islands != nullptr && !node.is_root() &&
                                      (islands->at({node.x, node.rows.top}) ||
                                       islands->at({node.x, node.rows.top + node.rows.height() / 2}) ||
                                       islands->at({node.x, node.rows.bottom - 1})));
    };
    if (std::ranges::none_of(nodes_, is_afloat)) return;
    std::vector<bool> afloat(nodes_.size());
    std::transform(nodes_.begin(), nodes_.end(), afloat.begin(), is_afloat);
    for (int first = 0; first < std::ssize(nodes_); ++first) {
        const std::vector<int> island = take_group(first, afloat);
        int thickest = 0;
        for (const int node : island) thickest = std::max(thickest, nodes_[node].rows.height());
        for (const int node : island) {
            if (2 * nodes_[node].rows.height() >= thickest) nodes_[node].held = nodes_[node].rows;
        }
    }
    find_paths();
}

double Structure::link_moment(int node, const Flow& flow) const {
    return flow.total.moment_about((nodes_[node].x + nodes_[nodes_[node].parent].x) / 2.0);
}

/// That of the thinner run, which the link is the more like.
double Structure::link_limit(const Link& link) const {
    const Node& left = nodes_[link.left];
    const Node& right = nodes_[link.right];
    if (left.is_root() != right.is_root()) return left.is_root() ? right.limit : left.limit;
    return left.rows.height() < right.rows.height() ? left.limit : right.limit;
}

/// Walks from both ends of each link that closes a loop, towards the holds, until the two ways meet.
void Structure::relieve_spans(std::vector<Flow>& flows) {
    const auto relief_of = [&](const Link& link) {
        return bending_strength(link_limit(link), link.rows.height()) / 2;
    };
    for (int index = 0; index < std::ssize(links_); ++index) {
        const Link& middle = links_[index];
        if (nodes_[middle.left].link == index || nodes_[middle.right].link == index) continue;
        int ends[2] = {middle.left, middle.right};
        double reliefs[2] = {relief_of(middle), relief_of(middle)};
        while (ends[0] != ends[1]) {
            const int side = nodes_[ends[0]].depth < nodes_[ends[1]].depth ? 1 : 0;
            const Node& node = nodes_[ends[side]];
            if (node.parent == none) break;
            Flow& flow = flows[ends[side]];
            flow.relief = std::max(flow.relief, reliefs[side]);
            // A thin place passes on no more than it could bear itself.
            reliefs[side] =
                std::min(reliefs[side], link_moment(ends[side], flow) + relief_of(links_[node.link]));
            ends[side] = node.parent;
            ++work_;
        }
    }
}

std::vector<CrossSection> Structure::bear(std::span<const GroundLoad> loads) {
    std::vector<Flow> flows(nodes_.size());
    for (const GroundLoad& load : loads) {
        if (const int node = node_at(load.at); node != none) flows[node].on_top.add(load.weight, load.at.x);
    }
    for (const int index : std::views::reverse(order_)) {
        const Node& node = nodes_[index];
        Flow& flow = flows[index];
        flow.total.add(flow.on_top, 1);
        flow.total.add(double{node.density} * node.rows.height(), node.x);
        flows[node.parent].total.add(flow.total, 1);
    }
    relieve_spans(flows);

    std::vector<CrossSection> sections(nodes_.size());
    for (const int index : order_) {
        const Link& link = links_[nodes_[index].link];
        const Flow& flow = flows[index];
        const int height = link.rows.height();
        const double moment = std::max(link_moment(index, flow) - std::max(flow.relief, 0.0), 0.0);
        const double stress = flow.total.weight / height + moment / bending_strength(1, height);
        sections[index] = {{nodes_[index].x, link.rows.top, 1, height},
                           static_cast<float>(stress / link_limit(link)),
                           false,
                           flow.relief >= 0};
    }
    std::span<const int> members = neck_nodes_;
    for (std::size_t i = 0; i < necks_.size(); members = members.subspan(necks_[i++].width))
        sections.push_back(bear_neck(necks_[i], members.first(necks_[i].width), neck_limits_[i], flows));
    work_ += std::ssize(nodes_) + std::ssize(loads);
    return sections;
}

CrossSection Structure::bear_neck(Rect neck, std::span<const int> members, float limit,
                                  std::span<const Flow> flows) const {
    CrossSection section{.place = neck, .is_neck = true};
    const auto is_loose = [&](int index) { return index == none || nodes_[index].depth == none; };
    if (std::ranges::any_of(members, is_loose)) return section;
    const bool is_held_above = std::ranges::any_of(
        members, [&](int index) { return nodes_[index].is_root() && nodes_[index].held.top <= neck.y; });
    const bool is_held_below = std::ranges::any_of(
        members, [&](int index) { return nodes_[index].is_root() && nodes_[index].held.bottom > neck.y; });
    if (is_held_above && is_held_below) return section;

    Burden burden;
    const auto add_link = [&](int index, int link, int other) {
        const ColumnRun rows = links_[link].rows;
        if (is_held_above ? rows.top <= neck.y : rows.bottom > neck.y) return;
        const bool leads_out = nodes_[other].link == link;
        const bool leads_in = nodes_[index].link == link;
        const Flow& flow = flows[leads_out ? other : index];
        if (leads_out || leads_in) burden.add(flow.total, leads_out ? 1 : -1);
        section.is_shared |= !(leads_out || leads_in) || flow.relief >= 0;
    };
    for (const int index : members) {
        const Node& node = nodes_[index];
        const int height = is_held_above ? node.rows.bottom - neck.y : neck.y - node.rows.top;
        burden.add(double{node.density} * height, node.x);
        if (!is_held_above) burden.add(flows[index].on_top, 1);
        for_each_link(index, [&](int link, int other) { add_link(index, link, other); });
    }
    const double moment = section.is_shared ? 0 : burden.moment_about(neck.x + (neck.width - 1) / 2.0);
    const double stress = std::abs(burden.weight) / neck.width + moment / bending_strength(1, neck.width);
    section.stress = static_cast<float>(stress / limit);
    return section;
}

const CrossSection* Structure::counterpart(std::span<const CrossSection> sections,
                                           const CrossSection& other) const {
    const Rect place = other.place;
    if (!other.is_neck) {
        const int node = node_at({place.x, place.y + place.height / 2});
        return node == none ? nullptr : &sections[node];
    }
    const auto necks = sections.subspan(nodes_.size());
    const auto found =
        std::ranges::find_if(necks, [&](const CrossSection& neck) { return overlap(neck.place, place); });
    return found == necks.end() ? nullptr : &*found;
}

std::vector<CrossSection> Structure::weakest(std::span<const CrossSection> sections) const {
    // The worst stress further from the hold than each node, and the worst nearer to it.
    std::vector<float> further(nodes_.size());
    std::vector<float> nearer(nodes_.size());
    for (const int index : std::views::reverse(order_)) {
        float& worst = further[nodes_[index].parent];
        worst = std::max({worst, further[index], sections[index].stress});
    }
    std::vector<CrossSection> found;
    for (const int index : order_) {
        const int parent = nodes_[index].parent;
        nearer[index] = std::max(nearer[parent], sections[parent].stress);
        const float stress = sections[index].stress;
        if (stress > std::max(1.0F, nearer[index]) && stress >= further[index])
            found.push_back(sections[index]);
    }

    std::vector<CrossSection> necks;
    std::ranges::copy_if(sections.subspan(nodes_.size()), std::back_inserter(necks),
                         [](const CrossSection& neck) { return neck.stress > 1; });
    std::ranges::stable_sort(necks, std::greater(), &CrossSection::stress);
    std::vector<bool> has_neck(nodes_.size());
    for (const CrossSection& neck : necks) {
        if (has_neck[node_at({neck.place.x + neck.place.width / 2, neck.place.y})]) continue;
        for (int x = neck.place.x; x < neck.place.right(); ++x) has_neck[node_at({x, neck.place.y})] = true;
        found.push_back(neck);
    }
    return found;
}

void Structure::crack(std::span<const CrossSection> sections) {
    std::vector<int> split_at(nodes_.size(), INT32_MIN);
    for (const CrossSection& section : sections) {
        cracks_.push_back(section);
        const Rect place = section.place;
        if (section.is_neck) {
            for (int x = place.x; x < place.right(); ++x) split_at[node_at({x, place.y})] = place.y;
        } else {
            const Link& link = links_[nodes_[node_at({place.x, place.y})].link];
            cut_links_.push_back({nodes_[link.left].x, place.y});
        }
    }
    std::vector<Node> whole = std::exchange(nodes_, {});
    for (std::size_t i = 0; i < whole.size(); ++i) {
        const auto keep = [&](ColumnRun rows) {
            if (rows.height() <= 0) return;
            Node& part = nodes_.emplace_back(whole[i]);
            part.rows = rows;
            part.held = {std::max(part.held.top, rows.top), std::min(part.held.bottom, rows.bottom)};
        };
        if (split_at[i] != INT32_MIN) keep({whole[i].rows.top, split_at[i]});
        keep({std::max(whole[i].rows.top, split_at[i] + 1), whole[i].rows.bottom});
    }
    link_nodes();
    find_paths();
}

std::vector<FreedGround> Structure::freed() const {
    std::vector<FreedGround> all;
    std::vector<bool> unheld(nodes_.size());
    std::transform(nodes_.begin(), nodes_.end(), unheld.begin(),
                   [](const Node& node) { return node.depth == none; });
    std::vector<int> owners(nodes_.size(), none);
    for (int first = 0; first < std::ssize(nodes_); ++first) {
        const std::vector<int> group = take_group(first, unheld);
        if (group.empty()) continue;
        FreedGround ground;
        for (const int node : group) {
            ground.bounds = enclosing(ground.bounds, nodes_[node].rect());
            ground.pixels += nodes_[node].rows.height();
            owners[node] = static_cast<int>(all.size());
        }
        all.push_back(ground);
    }
    for (const CrossSection& crack : cracks_) {
        const Rect place = crack.place;
        const Pixel middle{place.x + place.width / 2, place.y + place.height / 2};
        const Pixel across = crack.is_neck ? Pixel{0, 1} : Pixel{1, 0};
        int last_owner = none;
        for (const Pixel beside : {middle - across, middle, middle + across}) {
            const int node = node_at(beside);
            if (node == none || owners[node] == none ||
                std::exchange(last_owner, owners[node]) == owners[node])
                continue;
            all[last_owner].cracks.push_back(crack);
        }
    }
    // A cracked neck may free a sliver that lies beside none of its middle.
    std::erase_if(all, [](const FreedGround& ground) { return ground.cracks.empty(); });
    return all;
}

}  // namespace rubble
