#include "common/world/cue_table.h"

#include <algorithm>

#include "common/core/error.h"
#include "common/world/cues.h"

namespace rubble {
namespace {

/// Where a cue with this key is, or would go.
std::ptrdiff_t place_among(std::span<const SharedCue> cues, const CueKey& key) {
    return std::ranges::partition_point(cues, [&](const SharedCue& cue) { return cue->key < key; }) -
           cues.begin();
}

}  // namespace

std::span<const SharedCue> CueTable::of(std::string_view viewer, CueKind kind) const {
    const auto group_of = [](const SharedCue& cue) {
        return std::pair<std::string_view, CueKind>(cue->key.viewer, cue->key.kind);
    };
    const auto found = std::ranges::equal_range(all(), std::pair(viewer, kind), {}, group_of);
    return {found.begin(), found.end()};
}

const Cue* CueTable::find(const CueKey& key) const {
    const std::span rest = all().subspan(static_cast<std::size_t>(place_among(all(), key)));
    return !rest.empty() && rest.front()->key == key ? rest.front().get() : nullptr;
}

void CueTable::put(SharedCue cue) {
    const Cue* old = find(cue->key);
    if (old != nullptr && old->json == cue->json) return;
    if (old == nullptr && all().size() == max_cues)
        throw InputError("the match has {} cameras, labels and panels already", max_cues);
    const std::size_t bytes = bytes_ + cue->json.size() - (old != nullptr ? old->json.size() : 0);
    if (bytes > max_total_cue_bytes)
        throw InputError("the match's panels and labels would have over {} bytes of JSON",
                         max_total_cue_bytes);
    bytes_ = bytes;
    hash_ += cue->hash - (old != nullptr ? old->hash : 0);
    std::vector<SharedCue>& cues = unshared();
    const auto place = cues.begin() + place_among(cues, cue->key);
    if (old != nullptr) {
        *place = std::move(cue);
    } else {
        cues.insert(place, std::move(cue));
    }
}

void CueTable::erase(const CueKey& key) {
    const Cue* old = find(key);
    if (old == nullptr) return;
    bytes_ -= old->json.size();
    hash_ -= old->hash;
    std::vector<SharedCue>& cues = unshared();
    cues.erase(cues.begin() + place_among(cues, key));
}

bool CueTable::operator==(const CueTable& other) const {
    return is_copy_of(other) || std::ranges::equal(all(), other.all(), [](const auto& a, const auto& b) {
               return a == b || (a->key == b->key && a->json == b->json);
           });
}

std::vector<SharedCue>& CueTable::unshared() {
    // The temporary copy orders another thread's last reads before these writes, as in AttributeTable.
    if (std::shared_ptr(cues_).use_count() != 2)
        cues_ = std::make_shared<std::vector<SharedCue>>(all().begin(), all().end());
    return *cues_;
}

}  // namespace rubble
