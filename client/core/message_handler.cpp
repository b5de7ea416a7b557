#include "client/core/message_handler.h"

#include "common/protocol/setup_codec.h"

namespace rubble {

void MessageHandler::restart() {
    start_.reset();
    replica_.reset();
    inputs_.restart();
    asked_to_resync_ = false;
}

void MessageHandler::receive(ServerMessage message, std::vector<ClientMessage>& replies) {
    if (const auto* offer = std::get_if<LevelOffer>(&message)) {
        restart();
        setup_ = decode_setup(offer->setup);
        level_id_ = offer->level_id;
        replies.emplace_back(Ready());
    } else if (auto* start = std::get_if<MatchStart>(&message)) {
        restart();
        // The next level travels on another channel, and may overtake this.
        if (setup_ && start->level_id == level_id_) start_ = std::move(*start);
    } else if (const auto* ground = std::get_if<Ground>(&message)) {
        receive_ground(*ground);
    } else if (auto* update = std::get_if<Update>(&message); update != nullptr && replica_) {
        if (replica_->receive(std::move(*update)) || replica_->awaits_repair()) return;
        replica_->await_repair();
        replies.emplace_back(Repair{band_checksums(replica_->ground().latest())});
    } else if (auto* last = std::get_if<Final>(&message); last != nullptr && replica_) {
        replica_->receive(std::move(*last));
    } else if (auto* attributes = std::get_if<AttributeUpdate>(&message); attributes != nullptr && replica_) {
        replica_->receive(std::move(*attributes));
    }
}

void MessageHandler::receive_ground(const Ground& ground) {
    if (start_) {
        replica_ = std::make_shared<Replica>(*setup_, *start_, ground);
        name_ = start_->name;
        start_.reset();
    } else if (replica_) {
        replica_->receive(ground);
        ++repairs_;
    }
}

void MessageHandler::receive(const Snapshot& snapshot, Duration round_trip, Instant now,
                             std::vector<ClientMessage>& replies) {
    if (!replica_ || snapshot.header.epoch != replica_->epoch()) return;
    inputs_.receive(snapshot.header, round_trip, now);
    if (!replica_->receive(snapshot, now) && !std::exchange(asked_to_resync_, true))
        replies.emplace_back(Resync());
}

}  // namespace rubble
