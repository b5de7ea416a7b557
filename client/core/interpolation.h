#pragma once

#include "common/world/view.h"

namespace rubble {

/// The view `fraction` (0 to 1) of the way from one tick to a later one. It holds what `from` holds, with
/// positions and angles moved towards those in `to`. A character that died or jumped far does not slide.
View interpolate(const View& from, const View& to, double fraction);

}  // namespace rubble
