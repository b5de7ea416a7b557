#pragma once

#include <vector>

#include "server/room/room.h"

// The listener's ledger of used tokens is in memory. So that a restart does not make them new again, each
// room keeps those that were used for it in its notes, which its save and its recordings hold.
namespace rubble {

/// Notes a client's token, and forgets the expired tokens of those who have left.
void note_used_token(Room& room, const PendingConnection& pending);

struct NotedToken {
    TokenUse use;
    /// The room keeps a place for its holder.
    bool is_in_play = false;
};

/// For Listener::restore(). Notes that make no sense are left out.
std::vector<NotedToken> noted_tokens(const Room& room);

}  // namespace rubble
