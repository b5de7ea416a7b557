#pragma once

#include <map>
#include <utility>

#include "common/world/level.h"
#include "server/content/source/source_files.h"

namespace rubble {

/// The pictures of a level that is being loaded, each with one bit a pixel for where it is opaque. They are
/// decoded a row at a time, so their colours never take memory.
class Pictures {
public:
    /// `encoded` are those that the level has already.
    explicit Pictures(std::vector<Picture> encoded)
        : pictures_(std::move(encoded)), opaque_(pictures_.size()) {}

    /// Both return the whole picture, and throw InputError for one that is damaged or past a limit. A file is
    /// read once, however often it is named.
    Sprite add(Bytes png, std::optional<Color> color_key = {});
    Sprite add_file(SourceFiles& files, const std::filesystem::path& path,
                    std::optional<Color> color_key = {});

    /// Sets the pixels of `mask` where a figure with a sprite shows anything.
    void stamp(const Figure& figure, Mask& mask) const;
    bool shows_anything(const Sprite& sprite) const { return opaque_[sprite.picture].any(sprite.source); }

    std::vector<Picture> take() { return std::move(pictures_); }

private:
    std::vector<Picture> pictures_;
    std::vector<Mask> opaque_;
    std::map<std::pair<std::filesystem::path, int>, Sprite> by_file_;
    std::int64_t pixels_ = 0;
};

/// A sprite at its own size, with its top left corner at `corner`.
Figure figure_at(const Sprite& sprite, Vec2 corner);

/// Whether a figure is its sprite moved by whole pixels, which is many times cheaper to stamp.
bool is_plain_copy(const Figure& figure);

}  // namespace rubble
