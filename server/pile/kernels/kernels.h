#pragma once

#include <cstddef>
#include <cstdint>

// The solver's inner loops, compiled once for each instruction set. Lanes never depend on each other, and
// use only operations that IEEE 754 fixes to the bit, so the width of a vector changes no result.
namespace rubble::pile {

/// A place in the arrays of blocks. During a step, bodies follow the blocks.
using BlockIndex = std::uint32_t;
/// It stands for the ground, and fills the unused lanes of a batch.
inline constexpr BlockIndex fixed_slot = 0;

inline constexpr float steps_per_second = 60;
inline constexpr float step_seconds = 1 / steps_per_second;

/// Each of these is loaded as one vector.
struct alignas(16) Place {
    float x = 0, y = 0, cos = 1, sin = 0;
};
struct alignas(16) Shape {
    float half_width = 1, half_height = 1;
    /// Both are 0 while it sleeps.
    float inverse_mass = 0, inverse_inertia = 0;
};
struct alignas(16) Motion {
    /// In pixels and radians a second.
    float x = 0, y = 0, spin = 0;
    /// See resting_lean. It has the sign of the block's gravity.
    float lean = 0;
};

struct BlockArrays {
    const Place* places;
    const Shape* shapes;
    const Motion* motions;
};

inline constexpr std::size_t batch_size = 8;

/// One direction in which a contact pushes. A lever turns an impulse into a torque.
struct ContactRow {
    float lever_a[batch_size], lever_b[batch_size];
    float mass[batch_size];
    float impulse[batch_size];
};

/// Contacts of two points each, a lane a contact. The normal points from a to b.
struct alignas(32) Batch {
    BlockIndex a[batch_size], b[batch_size];
    float normal_x[batch_size], normal_y[batch_size];
    float inverse_mass_a[batch_size], inverse_inertia_a[batch_size];
    float inverse_mass_b[batch_size], inverse_inertia_b[batch_size];
    float gap[2][batch_size];
    ContactRow points[2];
    ContactRow tangent;
    float friction[batch_size];
    float rebound[batch_size];
};

inline constexpr float cell_px = 8;
/// Cells are numbered along rows of this length, and the numbers wrap round, so a grid fits any level.
inline constexpr std::uint32_t cells_a_row = 181;

/// Blocks sorted by cell. Each array has a batch of spare entries at its end.
struct GridArrays {
    /// Where each cell's entries start, and one more for the end.
    const std::uint32_t* starts;
    std::uint32_t cell_mask;
    /// Half way through the tick's move, and half of that move.
    const float *x, *y, *move_x, *move_y;
    /// With the margin.
    const float* radius;
    /// Of two blocks, the one of higher rank finds the other. It is -1 for one that does not search. Of two
    /// whose
    /// ranks are 0, the later in reading order finds the earlier.
    const std::int32_t* rank;
    /// See Block::kin().
    const std::int32_t* kin;
    /// The mean of the moves. A reach counts only what differs from it, so a falling cloud searches no
    /// further than a heap.
    float drift_x, drift_y;
    /// The longest reach of those whose rank is 0 or less.
    float common_reach_px;
};

/// Any other rank is a block's reach in whole steps, and then its entry to part equals.
inline constexpr int entry_bits = 18;
inline constexpr float reach_steps_per_px = 4;

/// The most that one search finds. It bounds the work where blocks are crushed together.
inline constexpr std::size_t most_neighbours = 32;
inline constexpr std::size_t enough_pairs = 256;
/// How many of its scans a search may have yet to turn into pairs.
inline constexpr std::size_t most_notes = 32;
/// What an array of pairs must hold.
inline constexpr std::size_t room_for_pairs = enough_pairs + most_neighbours + (most_notes + 2) * batch_size;

struct Kernels {
    /// Searches from entries, and lists the pairs whose circles meet during the tick. It stops once it has
    /// `enough_pairs`, and moves `next` past those that have searched. Returns how many.
    std::size_t (*find_pairs)(const GridArrays& grid, const std::uint32_t*& next, const std::uint32_t* end,
                              std::uint32_t* finders, std::uint32_t* found);
    /// For whole batches of pairs: how far each is from being in contact, and its normal's y.
    void (*measure_pairs)(BlockArrays blocks, const BlockIndex* a, const BlockIndex* b, std::size_t count,
                          float* slack, float* normal_y);
    /// Fills in the normals, gaps, levers and inverse masses of contacts between blocks.
    void (*collide)(BlockArrays blocks, Batch* batches, std::size_t count);

    /// In the rest, nothing that can move may be twice in a batch, except with the plain kernels.
    /// Works out the rows' masses, and applies the impulses that they start from.
    void (*warm_start)(Motion* motions, Batch* batches, std::size_t count);
    void (*solve_velocities)(Motion* motions, Batch* batches, std::size_t count);
    /// Changes the tick's moves, which are given as velocities, so that they undo overlaps.
    void (*solve_positions)(Motion* moves, Batch* batches, std::size_t count, bool is_first);
};

const Kernels& plain_kernels();
/// Four lanes: SSE2 or NEON.
const Kernels& vector_kernels();
/// Only for an x86-64 CPU that has AVX2.
const Kernels& avx2_kernels();

}  // namespace rubble::pile
