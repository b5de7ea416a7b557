#pragma once

#include "server/pile/kernels/collide.h"
#include "server/pile/kernels/search.h"
#include "server/pile/kernels/solve.h"

namespace rubble::pile {

template <typename Lanes>
inline constexpr Kernels kernels_of{Search<Lanes>::find_pairs,      Collide<Lanes>::measure_pairs,
                                    Collide<Lanes>::collide,        Solve<Lanes>::warm_start,
                                    Solve<Lanes>::solve_velocities, Solve<Lanes>::solve_positions};

}  // namespace rubble::pile
