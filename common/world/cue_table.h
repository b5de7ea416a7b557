#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "common/world/attributes.h"

// A cue is a camera, a label or a panel that the rules have set, for one player or for everyone. cues.h has
// what each holds, and how to find those that one player is shown.
namespace rubble {

inline constexpr std::size_t max_cues = 8'192;
/// Of the JSON of one, and of all together.
inline constexpr std::size_t max_cue_bytes = 32 << 10;
inline constexpr std::size_t max_total_cue_bytes = 4 << 20;

/// Files and the wire hold these numbers.
enum class CueKind : std::uint8_t { camera, label, panel };

struct CueKey {
    /// The player who alone is shown it, or empty for everyone.
    std::string viewer;
    CueKind kind = CueKind::camera;
    /// What a label is over, or a panel's name. A camera's is the empty name.
    Target subject;

    auto operator<=>(const CueKey&) const = default;
};

struct Cue;
using SharedCue = std::shared_ptr<const Cue>;

/// A match's cues, in order of their keys. Copies share all that has not changed.
class CueTable {
public:
    std::span<const SharedCue> all() const { return cues_ ? *cues_ : std::span<const SharedCue>(); }
    /// Those of one kind that were set for just this viewer.
    std::span<const SharedCue> of(std::string_view viewer, CueKind kind) const;
    /// Null if there is none.
    const Cue* find(const CueKey& key) const;

    /// Replaces any with the same key. Throws InputError, and changes nothing, if that would pass a limit.
    void put(SharedCue cue);
    void erase(const CueKey& key);

    /// 0 while there are none.
    std::uint64_t hash() const { return hash_; }
    /// A quick test: if it fails, the two may still be equal.
    bool is_copy_of(const CueTable& other) const { return cues_ == other.cues_; }
    bool operator==(const CueTable& other) const;

private:
    std::vector<SharedCue>& unshared();

    std::shared_ptr<std::vector<SharedCue>> cues_;
    std::size_t bytes_ = 0;
    std::uint64_t hash_ = 0;
};

}  // namespace rubble
