#pragma once

#include <span>
#include <vector>

#include "server/pile/grid.h"
#include "server/pile/surfaces.h"

namespace rubble::pile {

struct Pair {
    BlockIndex a = fixed_slot;
    BlockIndex b = fixed_slot;
};

/// A tick's contacts, coloured so that those of a batch share nothing that moves, and their solver.
class Contacts {
public:
    explicit Contacts(const Kernels& kernels) : kernels_(&kernels) {}

    /// Fill these before solve(). Those with bodies are solved one at a time, since many share a body.
    std::vector<SurfaceContact> with_ground;
    std::vector<SurfaceContact> with_bodies;

    /// Finds the contacts between blocks, of which one at least is awake.
    void find_pairs(const Blocks& blocks, const Grid& grid);
    /// Changes the velocities so that nothing closes further than it can.
    void solve_velocities(Blocks& blocks);
    /// Keeps the impulses for the next tick. Marks the blocks that were pushed, and lists in `struck` the
    /// sleepers that were pushed hard.
    void remember(Blocks& blocks, std::vector<BlockIndex>& struck);
    /// The velocities that the tick's moves are to be made at. They undo overlaps, and give no momentum.
    std::span<const Motion> solve_positions(const Blocks& blocks);

    /// The batches of contacts between blocks. They hold the velocities' impulses until solve_positions().
    std::span<const Batch> pair_batches() const { return {batches_.data(), pair_batch_count_}; }
    /// Contacts of an awake block, a, with a sleeper, b.
    std::span<const Pair> with_sleepers() const { return with_sleepers_; }
    void forget(BlockIndex slot);
    void serialize(Archive& archive);

private:
    static constexpr std::size_t colour_count = 16;
    /// A block's marks: a bit for each colour that it has used, and these. The loops over pairs read them
    /// in place of the blocks, which would not fit the CPU's cache.
    static constexpr std::uint32_t covered_above = 1 << colour_count;
    static constexpr std::uint32_t covered_below = 2 << colour_count;
    static constexpr std::uint32_t sleeps = 4 << colour_count;
    static constexpr std::uint32_t one_way = 8 << colour_count;
    static constexpr std::uint32_t has_landed = 16 << colour_count;
    static constexpr std::uint32_t is_pushed = 32 << colour_count;
    static constexpr std::uint32_t pushed_by_landed = 64 << colour_count;
    using ColourCounts = std::array<std::uint32_t, colour_count>;

    /// A contact between blocks that has yet to get its lane.
    struct ColouredPair {
        BlockIndex a;
        /// The colour is in the top byte.
        std::uint32_t b_and_colour;
    };

    void keep_touching(const Blocks& blocks, BlockIndex* a, BlockIndex* b, std::size_t count);
    void brace(const Blocks& blocks);
    void lay_out(const Blocks& blocks);
    void load_surface(const Blocks& blocks, SurfaceContact& contact, std::size_t lane);
    void remember_pairs(const Blocks& blocks, std::size_t index, std::vector<BlockIndex>& struck);
    void remember_surface(Blocks& blocks, SurfaceContact& contact, std::size_t lane,
                          std::vector<BlockIndex>& struck);
    /// Calls solve(kernels, batches, count) for the blocks, the bodies and the ground. The ground comes last,
    /// so
    /// that its contacts hold exactly.
    template <typename Solve>
    void for_each_group(Solve solve);

    const Kernels* kernels_;
    /// By slot.
    std::vector<ImpulseCache> caches_;
    /// 0 only if the cache is empty. It spares blocks in flight from touching theirs.
    std::vector<std::uint8_t> is_cached_;
    std::vector<std::uint32_t> marks_;
    /// The impulse of a tick's weight.
    std::vector<float> loads_;
    std::vector<Motion> moves_;

    std::vector<ColouredPair> pairs_;
    ColourCounts pair_counts_{};
    std::vector<Pair> with_sleepers_;
    /// Of pairs, then of bodies, then of the ground. A lane is counted through them all.
    std::vector<Batch> batches_;
    std::size_t pair_batch_count_ = 0;
    std::size_t body_batch_count_ = 0;
    std::size_t ground_batch_count_ = 0;
    /// For each lane of a pair, the push that it started from.
    std::vector<float> first_pushes_;
    /// For each contact with the ground.
    std::vector<std::uint32_t> ground_lanes_;
};

}  // namespace rubble::pile
