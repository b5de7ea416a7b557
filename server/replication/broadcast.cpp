#include "server/replication/broadcast.h"

#include <algorithm>
#include <utility>

#include "common/core/hash.h"
#include "common/protocol/cue_codec.h"
#include "common/protocol/setup_codec.h"
#include "common/world/cues.h"

namespace rubble {
namespace {

constexpr Tick checksum_period = 2 * ticks_per_second;
/// The further numbers of all the edits in one snapshot.
constexpr std::size_t max_snapshot_edit_numbers = 32;
/// In a world that large, most edits are far away, and their copies would outweigh what is near.
constexpr std::size_t max_copied_edits_with_a_view = 4;

constexpr Tick camera_memory_ticks = ticks_per_second / 2;

/// Everyone's records, and then one player's.
Bytes cue_records_for(const std::map<std::string, Bytes>& by_viewer, const std::string& name) {
    Bytes records;
    for (const std::string& viewer : {std::string(), name}) {
        if (const auto own = by_viewer.find(viewer); own != by_viewer.end())
            records.insert(records.end(), own->second.begin(), own->second.end());
        if (name.empty()) break;
    }
    return records;
}

SharedBytes share(const ServerMessage& message, Encoding encoding) {
    return std::make_shared<const Bytes>(encode_server_message(message, encoding));
}

bool is_private(const Event& event) {
    return kind_of(event.type).is(event_trait::addressed) && !event.player.empty();
}

}  // namespace

Broadcast::Broadcast(const MatchSetup& setup) : network_(setup.settings.network), history_(setup) {
    Bytes bytes = encode_setup(setup, Audience::client);
    level_id_ = hash_bytes(bytes);
    level_offer_ = share(LevelOffer{level_id_, std::move(bytes)}, Encoding::plain);
}

void Broadcast::collect(std::span<const Edit> edits, std::span<const Event> events) {
    edits_.insert(edits_.end(), edits.begin(), edits.end());
    std::ranges::copy_if(events, std::back_inserter(events_),
                         [](const Event& event) { return !kind_of(event.type).is(event_trait::host_only); });
}

void Broadcast::publish(const View& view, const World& world) {
    world_ = &world;
    history_.record(view, has_view_size(network_) ? &world : nullptr);
    for (const CharacterView& character : view.characters) places_[character.slot] = character.state.centre;
    if (view.edit_count != status_.edit_count) grounds_ = {};
    const std::span newest = std::span(edits_).last(std::min(edits_.size(), max_snapshot_edits));
    newest_edits_.insert(newest_edits_.end(), newest.begin(), newest.end());
    while (newest_edits_.size() > max_snapshot_edits) newest_edits_.pop_front();

    Update update = status_update(status_, view);
    const bool same_status =
        update == Update{{.tick = view.tick, .edit_count = view.edit_count, .round = status_.round}};
    if (!update.left_slots.empty() || !update.changes.characters.empty()) {
        slots_.clear();
        for (const CharacterView& character : view.characters) slots_[character.name] = character.slot;
    }
    previous_status_ = status_;
    apply_status(update, status_);
    update.edits = std::exchange(edits_, {});
    if (view.tick >= next_checksum_) {
        update.checksum = world_checksum(world);
        next_checksum_ = view.tick + checksum_period;
    }
    update.is_short = same_status && !update.checksum;
    has_state_changes_ =
        !update.is_short || !update.edits.empty() || view.edit_count != previous_status_.edit_count;
    update.events = std::exchange(events_, {});
    update_ = has_state_changes_ || !update.events.empty() ? std::optional(std::move(update)) : std::nullopt;
    public_update_ = {};
    eventless_update_ = {};

    previous_attributes_ = std::exchange(attributes_, AttributeState(view));
    attribute_delta_ = AttributeDelta(previous_attributes_, attributes_);
    public_attribute_update_ = {};
    previous_cues_ = std::exchange(cues_, view.cues);
    cue_changes_ = cue_changes_by_viewer(previous_cues_, cues_);
    if (has_view_size(network_) && !(cues_.all().empty() && cameras_.empty())) follow_cameras(view, world);
}

void Broadcast::follow_cameras(const View& view, const World& world) {
    const std::map<std::string, DirectedCamera> before = std::exchange(cameras_, {});
    const auto follow = [&](const std::string& viewer) {
        const CameraCue* cue = camera_for(view, viewer);
        const auto known = before.find(viewer);
        DirectedCamera camera = known != before.end() ? known->second : DirectedCamera();
        if (const std::optional centre = cue != nullptr ? camera_centre(*cue, view, world) : std::nullopt) {
            camera = {rounded(*centre), view.tick};
        } else if (view.tick - camera.placed_at > camera_memory_ticks) {
            camera.centre.reset();
        }
        camera.zoom = cue != nullptr ? cue->zoom : 1;
        if (cue != nullptr || camera.centre) cameras_[viewer] = camera;
    };
    follow("");
    for (const CharacterView& player : view.characters) follow(player.name);
}

Bytes Broadcast::cues_since(const CueTable& held, const std::string& name) const {
    return cue_records_for(cue_changes_by_viewer(held, cues_), name);
}

Interest Broadcast::interest_of(const std::string& name, std::optional<Pixel> focus) const {
    const Rect bounds = world_->level().bounds;
    Pixel centre = focus.value_or(Pixel{bounds.x + bounds.width / 2, bounds.y + bounds.height / 2});
    Interest interest;
    if (const auto own = slots_.find(name); own != slots_.end()) {
        interest.own_slot = own->second;
        centre = places_[own->second];
    }
    interest.focus = focus.value_or(centre);
    if (!has_view_size(network_)) return interest;
    const auto directed = cameras_.find(interest.own_slot ? name : "");
    const DirectedCamera camera = directed != cameras_.end() ? directed->second : DirectedCamera();
    interest.area.emplace(camera.centre.value_or(centre), network_, bounds, camera.zoom);
    if (!camera.centre) return interest;
    // A spectator may still look where it likes.
    if (interest.own_slot && camera.placed_at == status_.tick) {
        interest.area->add_surroundings_of(centre);
    } else {
        interest.area->add({centre, network_, bounds, camera.zoom});
    }
    return interest;
}

std::vector<Event> Broadcast::events_for(const std::string& name,
                                         const std::optional<InterestArea>& area) const {
    std::vector<Event> events;
    if (!update_) return events;
    for (const Event& event : update_->events) {
        if (is_private(event) && event.player != name) continue;
        if (std::optional<Event> told = area ? area->told(event, name, world_->level()) : event)
            events.push_back(std::move(*told));
    }
    return events;
}

bool Broadcast::knows_player(const std::string& name) const {
    return slots_.contains(name) ||
           std::ranges::count(previous_status_.characters, name, &CharacterView::name) != 0;
}

const Ground& Broadcast::ground(bool packs_paint) {
    std::optional<Ground>& ground = grounds_[packs_paint ? 1 : 0];
    if (!ground) ground = whole_ground(*world_, packs_paint ? &paint_packer_ : nullptr);
    return *ground;
}

Ground Broadcast::some_ground(const std::vector<std::uint32_t>& chunks, bool packs_paint) {
    return partial_ground(*world_, chunks, packs_paint ? &paint_packer_ : nullptr);
}

SharedBytes Broadcast::update_for(const std::string& name, Encoding encoding,
                                  const std::optional<InterestArea>& area) {
    if (!update_) return nullptr;
    const auto encode = [&](std::vector<Event> events) {
        // The events are set aside, since a crowd's are many and each client gets few.
        update_->events.swap(events);
        SharedBytes bytes = share(*update_, encoding);
        update_->events.swap(events);
        return bytes;
    };
    if (area) {
        std::vector<Event> events = events_for(name, area);
        if (!events.empty()) return encode(std::move(events));
        if (!has_state_changes_) return nullptr;
        SharedBytes& shared = eventless_update_[static_cast<std::size_t>(encoding)];
        if (!shared) shared = encode({});
        return shared;
    }
    const auto is_theirs_alone = [&](const Event& event) {
        return is_private(event) && event.player == name;
    };
    if (std::ranges::any_of(update_->events, is_theirs_alone)) return encode(events_for(name, area));
    SharedBytes& shared = public_update_[static_cast<std::size_t>(encoding)];
    if (!shared) shared = encode(events_for(name, area));
    return shared;
}

SharedBytes Broadcast::attribute_update_for(const std::string& name, Encoding encoding) {
    if (attribute_delta_.empty() && cue_changes_.empty()) return nullptr;
    const auto encode = [&] {
        AttributeUpdate update{status_.tick, attribute_delta_.changes_for(name),
                               cue_records_for(cue_changes_, name)};
        return update.changes.empty() && update.cues.empty() ? nullptr : share(std::move(update), encoding);
    };
    if (cue_changes_.contains(name) || !attribute_delta_.is_public_for(name)) return encode();
    SharedBytes& shared = public_attribute_update_[static_cast<std::size_t>(encoding)];
    if (!shared) shared = encode();
    return shared;
}

SharedBytes Broadcast::final_message_for(const std::string& name, Encoding encoding) {
    if (final_->view.attributes.size() != 0 || !final_->view.cues.all().empty()) {
        Final seen = *final_;
        seen.view.attributes = {};
        for (const AttributeChange& change : visible_attributes(AttributeState(final_->view), name))
            seen.view.attributes.apply(change);
        for (const SharedCue& cue : final_->view.cues.all()) {
            if (!cue->key.viewer.empty() && cue->key.viewer != name) seen.view.cues.erase(cue->key);
        }
        return share(std::move(seen), encoding);
    }
    SharedBytes& shared = final_message_[static_cast<std::size_t>(encoding)];
    if (!shared) shared = share(*final_, encoding);
    return shared;
}

std::vector<Edit> Broadcast::edits_after(std::uint32_t held) const {
    const std::uint32_t missing = status_.edit_count - held;
    if (missing > newest_edits_.size() || (has_view_size(network_) && missing > max_copied_edits_with_a_view))
        return {};
    std::size_t numbers = 0;
    for (auto edit = newest_edits_.end() - missing; edit != newest_edits_.end(); ++edit) {
        numbers += edit->numbers.size();
        if (edit->assets || numbers > max_snapshot_edit_numbers) return {};
    }
    return {newest_edits_.end() - missing, newest_edits_.end()};
}

}  // namespace rubble
