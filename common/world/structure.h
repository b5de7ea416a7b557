#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "common/world/column_runs.h"
#include "common/world/obstacle.h"
#include "common/world/world.h"

// How ground bears load. structure.cpp has the method. Weights are in pixels of ground of density 1.
namespace rubble {

inline constexpr float crate_weight_px = 32 * 32;

/// A body or a block that is at rest.
struct RestingWeight {
    Rect bounds;
    float weight = 0;
    /// Null for one that fills its bounds.
    const Obstacle* shape = nullptr;
    /// The level was drawn to bear it.
    bool is_expected = false;
};

/// A weight on the top pixel of some ground.
struct GroundLoad {
    Pixel at;
    float weight = 0;
    bool is_expected = false;
};

/// Shares each weight between the places where it lies on the ground. One that lies on others bears straight
/// down, and one that lies on neither bears on nothing.
std::vector<GroundLoad> ground_loads(const ColumnRuns& ground, std::vector<RestingWeight> weights);

/// The runs of a mask, which must outlive them.
ColumnRuns runs_of(const Mask& mask, Rect area);
/// The runs of a world's solids and anchors. It must outlive them.
ColumnRuns hold_runs(const World& world, Rect area);

/// What a structure is read from.
struct StructureSource {
    /// For the level's edges and the materials.
    const World& world;
    /// Of ground whose material gives none.
    double strength_px;
    /// What is blocked, in both forms.
    const Mask& mask;
    const ColumnRuns& runs;
    const ColumnRuns& holds;
    /// Without them, only what has no way to a hold counts as an island.
    const Mask* islands = nullptr;
};

/// A line across the ground along which it could break: one column, or one row of a neck.
struct CrossSection {
    Rect place;
    /// Its stress, as a share of what it can bear.
    float stress = 0;
    bool is_neck = false;
    /// What it bears has another support too.
    bool is_shared = false;
};

/// Ground that cracks have left with no hold.
struct FreedGround {
    Rect bounds;
    std::int64_t pixels = 0;
    std::vector<CrossSection> cracks;
};

/// The overhanging ground that is joined to some places, and the necks under it.
class Structure {
public:
    /// The columns that are read, from `left` to `right`. Ground is taken to be held where it leaves them.
    struct Window {
        int left = 0;
        int right = 0;
    };

    /// The window grows until it holds the whole structure, or `wanted_runs` runs of it.
    Structure(const StructureSource& source, std::span<const Rect> seeds, Window window,
              std::size_t wanted_runs = 0);

    /// Whether any ground overhangs or narrows.
    bool can_break() const { return !order_.empty() || !necks_.empty(); }
    Window window() const { return window_; }
    /// One rectangle for each run.
    std::vector<Rect> parts() const;
    Rect bounds() const;
    /// Whether a place is far enough from where the window cuts the structure for its stress to be right.
    bool is_well_inside(Rect place) const;
    /// A measure of the time that it has taken so far, in runs visited.
    std::int64_t work() const { return work_; }

    /// The stresses under the ground's own weight and some loads. Between two cracks, each call lists the
    /// same sections in the same order.
    std::vector<CrossSection> bear(std::span<const GroundLoad> loads);
    /// Among the sections from bear(), the one that lies where another structure's does, or null.
    const CrossSection* counterpart(std::span<const CrossSection> sections, const CrossSection& other) const;
    /// Of the sections from bear() whose stress is over 1, those that have no worse one in line with them.
    std::vector<CrossSection> weakest(std::span<const CrossSection> sections) const;

    /// Takes sections as broken from now on.
    void crack(std::span<const CrossSection> sections);
    std::vector<FreedGround> freed() const;

private:
    friend class StructureSearch;
    static constexpr int none = -1;

    struct Node {
        int x = 0;
        ColumnRun rows;
        /// The rows from its first held pixel to its last, if it has any.
        ColumnRun held;
        bool is_in_neck = false;
        float density = 1;
        /// The stress at which it breaks.
        float limit = 0;
        /// Its links to the column on its left, and to that on its right.
        struct {
            int first = 0;
            int end = 0;
        } links[2];
        /// The link by which it passes its load on, the node that takes it, and how far off the hold is.
        int link = none;
        int parent = none;
        int depth = none;

        bool is_root() const { return held.height() > 0; }
        Rect rect() const { return {x, rows.top, 1, rows.height()}; }
    };
    struct Link {
        int left = 0;
        int right = 0;
        ColumnRun rows;

        int other(int node) const { return left + right - node; }
    };
    /// A sum of weights, and of each times its x.
    struct Burden {
        double weight = 0;
        double moment = 0;

        void add(double more, double x) { *this = {weight + more, moment + more * x}; }
        void add(Burden more, double sign) {
            *this = {weight + sign * more.weight, moment + sign * more.moment};
        }
        double moment_about(double x) const;
    };
    struct Flow {
        /// What lies on the node, and all that it passes on.
        Burden on_top;
        Burden total;
        /// The moment that the middle of a span takes off it, or less than 0 if it is in none.
        double relief = -1;
    };

    int node_at(Pixel pixel) const;
    template <typename Visit>
    void for_each_link(int node, Visit visit) const;
    std::vector<int> take_group(int first, std::vector<bool>& members) const;
    void sample_materials();
    void link_nodes();
    void hold_arches();
    void find_paths();
    void hold_islands();
    double link_moment(int node, const Flow& flow) const;
    double link_limit(const Link& link) const;
    void relieve_spans(std::vector<Flow>& flows);
    CrossSection bear_neck(Rect neck, std::span<const int> members, float limit,
                           std::span<const Flow> flows) const;

    StructureSource source_;
    Window window_;
    bool is_cut_[2] = {};
    /// By column, and then from the top down.
    std::vector<Node> nodes_;
    /// Where the nodes of each column start, from that of the first.
    std::vector<int> column_starts_;
    std::vector<Link> links_;
    /// The nodes that overhang and have a way to a hold, nearest to it first.
    std::vector<int> order_;
    std::vector<Rect> necks_;
    /// The stress at which each breaks, and the node at each of their pixels in turn.
    std::vector<float> neck_limits_;
    std::vector<int> neck_nodes_;
    std::vector<CrossSection> cracks_;
    /// The top pixel on the left of each link that has cracked.
    std::vector<Pixel> cut_links_;
    std::int64_t work_ = 0;
};

}  // namespace rubble
