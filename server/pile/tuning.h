#pragma once

// Every number that shapes a pile. Changing one changes the simulation's revision.
namespace rubble::pile {

inline constexpr int velocity_iterations = 6;
inline constexpr int position_iterations = 4;

/// Against other things, and against each other.
inline constexpr float block_friction = 0.6F;
inline constexpr float friction_between_blocks = 0.4F;
/// Blocks are harder to turn than solid boxes, which calms a heap and cannot be seen.
inline constexpr float inertia_scale = 2;
/// A slower rebound would rise less than a pixel. Nobody would see it, and snapshots would pay for it.
inline constexpr float least_rebound_px_per_s = 40;
inline constexpr float top_speed_px_per_s = 3840;
inline constexpr float top_spin_rad_per_s = 94;
/// The share of its spin that a block keeps over a tick in which it is touched. It would roll like a wheel.
inline constexpr float rolling_spin_kept = 0.85F;

/// Things this near are in contact, and so are those that will be within the tick.
inline constexpr float contact_margin_px = 0.5F;
/// A fast block may be stopped short, so its margin grows by this share of its move, up to a limit.
inline constexpr float margin_per_move = 0.15F;
inline constexpr float widest_extra_margin_px = 0.5F;
/// Overlap up to this is left alone, so that resting contacts last.
inline constexpr float slop_px = 0.2F;
/// The share of a deeper overlap that one tick undoes, and the most.
inline constexpr float push_out_share = 0.7F;
inline constexpr float longest_push_out_px = 1.5F;
/// The most that all the blocks which overlap a body move it in a tick.
inline constexpr float longest_body_shift_px = 3;

/// Of two blocks, the lower counts as (1 + lean) / (1 - lean) times as heavy. A block then feels only a few
/// layers above it, so a deep heap needs no more iterations than a shallow one.
inline constexpr float resting_lean = 0.3F;
/// Blocks that fall this fast lean further, so that a landing stops a whole column at once.
inline constexpr float falling_lean = 0.85F;
inline constexpr float falling_px_per_s = 300;

/// The next tick starts from at most this many times an impulse, plus the weight of some blocks. Otherwise an
/// impact would be applied twice.
inline constexpr float warm_start_growth = 1.5F;
inline constexpr float warm_start_blocks = 4;
/// Blocks that fall keep less. A heap in a shaft would else go on pressing on its walls, and hang there.
inline constexpr float falling_warm_start_share = 0.3F;
/// A landing makes its burst solid as far up as it would fall in this many ticks.
inline constexpr float landing_reach_ticks = 3;

/// A block sleeps once no part of it has strayed this far for this long.
inline constexpr float calm_range_px = 0.65F;
inline constexpr int calm_ticks_to_sleep = 9;
/// A block that is wedged can tremble for ever, so the range grows with its ticks in contact, up to a limit.
inline constexpr float restless_ticks_to_double = 120;
inline constexpr float widest_calm_range_px = 2;
/// A sleeper wakes when a push on it grows by what would give it this speed.
inline constexpr float waking_px_per_s = 200;

}  // namespace rubble::pile
