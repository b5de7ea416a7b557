#include "server/replication/broadcast.h"

#include <algorithm>
#include <utility>

#include "common/core/hash.h"
#include "common/protocol/setup_codec.h"
#include "common/protocol/v1/edits.h"

namespace rubble {
namespace {

constexpr Tick checksum_period = 2 * ticks_per_second;
/// The further numbers of all the edits in one snapshot.
constexpr std::size_t max_snapshot_edit_numbers = 32;

SharedBytes share(const ServerMessage& message, WireFormat format) {
    return std::make_shared<const Bytes>(encode_server_message(message, format));
}

bool is_private(const Event& event) {
    return (event.type == EventType::message || event.type == EventType::menu) && !event.player.empty();
}

}  // namespace

bool is_sent_to(const Event& event, const std::string& name) {
    return !is_private(event) || event.player == name;
}

Broadcast::Broadcast(const MatchSetup& setup)
    : history_(setup),
      needs_protocol_2_(setup.settings.terrain.collapse || rubble::needs_protocol_2(*setup.level)) {
    Bytes bytes = encode_setup(setup, Audience::client);
    level_id_ = hash_bytes(bytes);
    level_offer_ = share(LevelOffer{level_id_, std::move(bytes)}, {});
}

void Broadcast::collect(std::span<const Edit> edits, std::span<const Event> events) {
    edits_.insert(edits_.end(), edits.begin(), edits.end());
    std::ranges::copy_if(events, std::back_inserter(events_),
                         [](const Event& event) { return !is_for_host(event.type); });
}

void Broadcast::publish(const View& view, const World& world) {
    world_ = &world;
    history_.record(view);
    if (view.edit_count != status_.edit_count) ground_.reset();
    needs_protocol_2_ = needs_protocol_2_ || !std::ranges::all_of(edits_, v1::can_hold) ||
                        !world.added_assets().empty() || !world.additions().empty();
    const std::span newest = std::span(edits_).last(std::min(edits_.size(), max_snapshot_edits));
    newest_edits_.insert(newest_edits_.end(), newest.begin(), newest.end());
    while (newest_edits_.size() > max_snapshot_edits) newest_edits_.pop_front();

    Update update = status_update(status_, view);
    const Update no_news{{.tick = view.tick, .edit_count = status_.edit_count, .round = status_.round}};
    previous_status_ = status_;
    apply_status(update, status_);
    update.edits = std::exchange(edits_, {});
    update.events = std::exchange(events_, {});
    if (view.tick >= next_checksum_) {
        update.checksum = world_checksum(world);
        next_checksum_ = view.tick + checksum_period;
    }
    update_ = update == no_news ? std::nullopt : std::optional(std::move(update));
    public_update_ = {};

    previous_attributes_ = std::exchange(attributes_, AttributeState(view));
    attribute_news_ = AttributeNews(previous_attributes_, attributes_);
    public_attribute_update_ = {};
}

std::span<const Event> Broadcast::events() const {
    return update_ ? std::span(update_->events) : std::span<const Event>();
}

const Ground& Broadcast::ground() {
    if (!ground_) ground_ = whole_ground(*world_);
    return *ground_;
}

SharedBytes Broadcast::update_for(const std::string& name, WireFormat format) {
    if (!update_) return nullptr;
    const auto encode = [&] {
        Update update = *update_;
        std::erase_if(update.events, [&](const Event& event) { return !is_sent_to(event, name); });
        return share(std::move(update), format);
    };
    const auto is_theirs_alone = [&](const Event& event) {
        return is_private(event) && event.player == name;
    };
    if (std::ranges::any_of(update_->events, is_theirs_alone)) return encode();
    SharedBytes& shared = public_update_[format.index()];
    if (!shared) shared = encode();
    return shared;
}

SharedBytes Broadcast::attribute_update_for(const std::string& name, WireFormat format) {
    if (format.v1 || attribute_news_.empty()) return nullptr;
    const auto encode = [&] {
        AttributeUpdate update{status_.tick, attribute_news_.changes_for(name)};
        return update.changes.empty() ? nullptr : share(std::move(update), format);
    };
    if (!attribute_news_.is_public_for(name)) return encode();
    SharedBytes& shared = public_attribute_update_[format.index()];
    if (!shared) shared = encode();
    return shared;
}

SharedBytes Broadcast::final_message_for(const std::string& name, WireFormat format) {
    if (final_->view.attributes.size() != 0) {
        Final seen = *final_;
        seen.view.attributes = {};
        for (const AttributeChange& change : visible_attributes(AttributeState(final_->view), name))
            seen.view.attributes.apply(change);
        return share(std::move(seen), format);
    }
    SharedBytes& shared = final_message_[format.index()];
    if (!shared) shared = share(*final_, format);
    return shared;
}

std::vector<Edit> Broadcast::edits_after(std::uint32_t held) const {
    const std::uint32_t missing = status_.edit_count - held;
    if (missing > newest_edits_.size()) return {};
    std::size_t numbers = 0;
    for (auto edit = newest_edits_.end() - missing; edit != newest_edits_.end(); ++edit) {
        numbers += edit->numbers.size();
        if (edit->assets || numbers > max_snapshot_edit_numbers) return {};
    }
    return {newest_edits_.end() - missing, newest_edits_.end()};
}

}  // namespace rubble
