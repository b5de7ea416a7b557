#include <algorithm>

#include "common/world/world.h"

namespace rubble {
namespace {

constexpr std::size_t max_added_assets = 256;

template <typename Item>
const Item* numbered_asset(const std::vector<Item>& own,
                           const std::vector<std::shared_ptr<const Assets>>& added,
                           std::vector<Item> Assets::*list, std::size_t index) {
    if (index < own.size()) return &own[index];
    index -= own.size();
    for (const auto& assets : added) {
        const std::vector<Item>& items = *assets.*list;
        if (index < items.size()) return &items[index];
        index -= items.size();
    }
    return nullptr;
}

}  // namespace

const Picture* World::picture(std::size_t index) const {
    return numbered_asset(level_->pictures, added_assets_, &Assets::pictures, index);
}

const PropDefinition* World::prop_definition(int index) const {
    return index < 0 ? nullptr : numbered_asset(level_->props, added_assets_, &Assets::props, index);
}

std::size_t World::picture_count() const {
    std::size_t count = level_->pictures.size();
    for (const auto& assets : added_assets_) count += assets->pictures.size();
    return count;
}

void World::set_added_assets(const std::vector<std::shared_ptr<const Assets>>& assets) {
    added_assets_.clear();
    for (const auto& more : assets) add_assets(more);
}

void World::add_assets(const std::shared_ptr<const Assets>& assets) {
    if (!assets || added_assets_.size() == max_added_assets) return;
    added_assets_.push_back(assets);
    const auto is_drawable = [&](const Figure& figure) {
        if (!figure.sprite) return true;
        const Picture* source = picture(figure.sprite->picture);
        return source != nullptr &&
               intersection(figure.sprite->source, {0, 0, source->width, source->height}) ==
                   figure.sprite->source;
    };
    const bool is_sound = std::ranges::all_of(assets->props, [&](const PropDefinition& prop) {
        return std::ranges::all_of(prop.shape.figures, is_drawable);
    });
    if (!is_sound) added_assets_.pop_back();
}

}  // namespace rubble
