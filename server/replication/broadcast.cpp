#include "server/replication/broadcast.h"

#include <algorithm>
#include <utility>

#include "common/core/hash.h"
#include "common/protocol/setup_codec.h"

namespace rubble {
namespace {

constexpr Tick checksum_period = 2 * ticks_per_second;

SharedBytes share(const ServerMessage& message, Encoding encoding) {
    return std::make_shared<const Bytes>(encode_server_message(message, encoding));
}

bool is_private(const Event& event) {
    return event.type == EventType::message && !event.player.empty();
}

}  // namespace

Broadcast::Broadcast(const MatchSetup& setup) : history_(setup) {
    Bytes bytes = encode_setup(setup, Audience::client);
    level_id_ = hash_bytes(bytes);
    level_offer_ = share(LevelOffer{level_id_, std::move(bytes)}, Encoding::plain);
}

void Broadcast::collect(std::span<const Edit> edits, std::span<const Event> events) {
    edits_.insert(edits_.end(), edits.begin(), edits.end());
    events_.insert(events_.end(), events.begin(), events.end());
}

void Broadcast::publish(const View& view, const World& world) {
    world_ = &world;
    history_.record(view);
    if (view.edit_count != status_.edit_count) ground_.reset();
    newest_edits_.insert(newest_edits_.end(), edits_.begin(), edits_.end());
    while (newest_edits_.size() > max_snapshot_edits) newest_edits_.pop_front();

    Update update = status_update(status_, view);
    const Update no_news{{.tick = view.tick, .edit_count = status_.edit_count, .round = status_.round}};
    apply_status(update, status_);
    update.edits = std::exchange(edits_, {});
    update.events = std::exchange(events_, {});
    if (view.tick >= next_checksum_) {
        update.checksum = world_checksum(world);
        next_checksum_ = view.tick + checksum_period;
    }
    update_ = update == no_news ? std::nullopt : std::optional(std::move(update));
    public_update_ = {};
}

const SharedBytes& Broadcast::ground() {
    if (!ground_) ground_ = share(whole_ground(*world_), Encoding::plain);
    return ground_;
}

SharedBytes Broadcast::update_for(const std::string& player, Encoding encoding) {
    if (!update_) return nullptr;
    const auto is_for_player = [&](const Event& event) {
        return is_private(event) && event.player == player;
    };
    const auto encode = [&] {
        Update update = *update_;
        std::erase_if(update.events,
                      [&](const Event& event) { return is_private(event) && !is_for_player(event); });
        return share(std::move(update), encoding);
    };
    if (std::ranges::any_of(update_->events, is_for_player)) return encode();
    SharedBytes& shared = public_update_[static_cast<std::size_t>(encoding)];
    if (!shared) shared = encode();
    return shared;
}

SharedBytes Broadcast::final_message(Encoding encoding) {
    SharedBytes& shared = final_message_[static_cast<std::size_t>(encoding)];
    if (final_ && !shared) shared = share(*final_, encoding);
    return shared;
}

std::vector<Edit> Broadcast::edits_after(std::uint32_t held) const {
    const std::uint32_t missing = status_.edit_count - held;
    if (missing > newest_edits_.size()) return {};
    return {newest_edits_.end() - missing, newest_edits_.end()};
}

}  // namespace rubble
