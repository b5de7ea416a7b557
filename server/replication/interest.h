#pragma once

#include <optional>
#include <vector>

#include "common/protocol/groups.h"
#include "common/protocol/packed_rows.h"
#include "common/world/event.h"
#include "common/world/world.h"

// Interest management. With a view size set, a client is sent only the bodies and events of which some part
// lies in an area around its view. That saves bandwidth, and what a client is never sent it cannot cheat
// with.
namespace rubble {

inline constexpr Members all_members = ~Members{0};

constexpr bool has_view_size(const NetworkSettings& settings) {
    return settings.view_width != 0 || settings.view_height != 0;
}

/// Where a group's members are.
struct GroupPlaces {
    struct Member {
        /// Its bit. Seesaws and debris are seen a group at a time, so theirs is all_members.
        Members bit = 0;
        Rect bounds;
        Tick changed_at = 0;
    };

    std::vector<Member> members;
    Rect bounds;
    /// When what is told even of characters out of sight last changed.
    Tick roster_changed_at = 0;

    /// For a group that has changed at `tick`. `before` is null if it is new.
    void update(GroupKey key, const View* before, const View& now, Tick tick, const World& world);
    /// When the group last changed, for one who sees these.
    Tick changed_at(Members seen) const;
};

/// The part of the world that one client is told of.
class InterestArea {
public:
    /// A camera stops at the level's edges, so the view about `centre` does too.
    /// A `zoom` below 1 widens it.
    InterestArea(Pixel centre, const NetworkSettings& settings, Rect level_bounds, float zoom = 1);

    /// Adds a second part, in place of any that it has.
    void add(const InterestArea& other) { second_ = other.area_; }
    /// The same, with just enough about a character for its player to predict it.
    void add_surroundings_of(Pixel character);

    /// What was `seen_before` stays in sight a little further out, so that nothing flickers at the edge.
    Members members_seen(const GroupPlaces& places, Members seen_before) const;
    /// The event as this client is told it, if it is. A death is told to all, but not where it was.
    std::optional<Event> told(const Event& event, const std::string& name, const Level& level) const;

private:
    bool overlaps(Rect bounds, int margin_px) const;

    Rect area_;
    std::optional<Rect> second_;
};

/// Where a client is looking.
struct Interest {
    Pixel focus;
    std::optional<Slot> own_slot;
    /// Without it, everything is sent. The history must have been given the world.
    std::optional<InterestArea> area;
};

/// What is sent of a group whose members are all out of sight: only its characters' teams, scores and deaths.
View unseen_part(const View& bodies);

}  // namespace rubble
