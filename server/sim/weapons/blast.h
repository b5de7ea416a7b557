#pragma once

#include "common/core/geometry.h"

namespace rubble {

/// The reach of an explosion, whose strength falls evenly from 1 at its centre to 0 at its rim.
struct Blast {
    Vec2 centre;
    float radius_px = 0;
    float knockback_px_per_s = 0;

    Rect bounds() const {
        return Rect{pixel_at(centre).x, pixel_at(centre).y, 1, 1}.grown(static_cast<int>(radius_px) + 1);
    }

    float strength_at(Vec2 point) const {
        return radius_px > 0 ? std::max(0.0F, 1 - length(point - centre) / radius_px) : 0;
    }

    /// At the nearest point of a box.
    float strength_on(Rect box) const {
        return strength_at(
            {std::clamp(centre.x, static_cast<float>(box.x), static_cast<float>(box.right())),
             std::clamp(centre.y, static_cast<float>(box.y), static_cast<float>(box.bottom()))});
    }

    /// Outwards and somewhat upwards, since what is only pushed along the ground hardly moves.
    Vec2 push(Vec2 point, float strength) const {
        const Vec2 away = point - centre;
        const Vec2 lifted = away * (1 / std::max(length(away), 0.01F)) + Vec2{0, -0.5F};
        return lifted * (knockback_px_per_s * strength / std::max(length(lifted), 0.5F));
    }
};

}  // namespace rubble
