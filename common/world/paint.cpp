#include "common/world/paint.h"

namespace rubble {
namespace {

void clear_deposits(Deposits& deposits, const Mask& shape) {
    if (!deposits.empty()) deposits.change(shape, [](const Deposit& /*old*/) { return Deposit{}; });
}

}  // namespace

std::optional<Color> Paint::at(Pixel pixel) const {
    const Color* color = coats.at(pixel);
    return color != nullptr ? std::optional(*color) : std::nullopt;
}

void Paint::cover(const Mask& shape, Color color) {
    coats.change(shape, [&](Color /*old*/) { return color; });
    clear_deposits(deposits, shape);
}

void Paint::scrub(const Mask& shape) {
    coats.change(shape, [](Color old) { return coat::material_of(old) != 0 ? coat::refilled : old; });
    clear_deposits(deposits, shape);
}

MaterialMap Paint::materials_over(const MaterialMap& level, Rect rect) const {
    MaterialMap materials;
    for (const Mask& plane : level.planes) materials.planes.push_back(plane.cropped(rect));
    const auto give = [&](Rect run, MaterialId material) {
        while (material >> materials.planes.size() != 0) materials.planes.emplace_back(rect);
        for (std::size_t bit = 0; bit < materials.planes.size(); ++bit)
            materials.planes[bit].fill(run, (material >> bit & 1) != 0);
    };
    coats.for_each_run(rect, [&](Rect run, Color color) {
        if (coat::material_of(color) != 0) give(run, coat::material_of(color));
    });
    deposits.for_each_run(rect, [&](Rect run, const Deposit& deposit) { give(run, deposit.material); });
    return materials;
}

MaterialId Paint::material_over(const MaterialMap& level, Pixel pixel) const {
    if (const Deposit* deposit = deposits.at(pixel)) return deposit->material;
    const std::optional<Color> color = at(pixel);
    const MaterialId own = color ? coat::material_of(*color) : 0;
    return own != 0 ? own : level.at(pixel);
}

Paint Paint::renumbered(std::span<const MaterialId> materials) const {
    const auto new_id = [&](MaterialId was) {
        return was < materials.size() ? materials[was] : MaterialId{0};
    };
    const auto recoat = [&](Color color) {
        if (coat::material_of(color) == 0) return color;
        const MaterialId now = new_id(coat::material_of(color));
        if (coat::has_own_color(color)) return coat::of(now, color);
        return now != 0 ? coat::of(now) : coat::refilled;
    };
    return {coats.changed(recoat), deposits.changed([&](Deposit deposit) {
                deposit.material = new_id(deposit.material);
                return deposit;
            })};
}

}  // namespace rubble
