#include "client/library/datagram_queues.h"

#include <iterator>
#include <utility>

namespace rubble {
namespace {

constexpr std::size_t max_queued_datagrams = 4096;

void enqueue(std::deque<Bytes>& queue, Bytes datagram) {
    if (queue.size() == max_queued_datagrams) queue.pop_front();
    queue.push_back(std::move(datagram));
}

}  // namespace

void DatagramQueues::put(ByteView from_server) {
    enqueue(incoming_, Bytes(from_server.begin(), from_server.end()));
}

std::optional<Bytes> DatagramQueues::take() {
    if (outgoing_.empty()) return std::nullopt;
    Bytes datagram = std::move(outgoing_.front());
    outgoing_.pop_front();
    return datagram;
}

void DatagramQueues::send(Outbox outbox, Instant /*now*/) {
    for (Datagram& datagram : outbox) enqueue(outgoing_, std::move(datagram.bytes));
}

std::vector<Bytes> DatagramQueues::receive(Instant /*now*/) {
    std::deque<Bytes> datagrams = std::exchange(incoming_, {});
    return {std::move_iterator(datagrams.begin()), std::move_iterator(datagrams.end())};
}

}  // namespace rubble
