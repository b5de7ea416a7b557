#include "server/room/journal.h"

#include "common/core/text.h"

namespace rubble {

void Journal::note(std::string_view text, bool warning) {
    add({warning, printable(text)});
}

void Journal::add(Notice notice) {
    constexpr std::size_t max_notices = 256;
    if (notices.size() < max_notices) notices.push_back(std::move(notice));
}

void add_traffic(const ConnectionStats& connection, RoomStats& stats) {
    stats.datagrams_sent += connection.datagrams_sent;
    stats.datagrams_received += connection.datagrams_received;
    stats.datagrams_lost += connection.datagrams_lost;
    stats.bytes_sent += connection.bytes_sent;
    stats.bytes_received += connection.bytes_received;
    for (std::size_t cause = 0; cause < drop_names.size(); ++cause) {
        stats.drops.by_cause[cause] += connection.drops.by_cause[cause];
    }
}

}  // namespace rubble
