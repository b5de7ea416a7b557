#include "tests/support/virtual_network.h"

#include <algorithm>
#include <stdexcept>

#include "common/core/hash.h"

namespace rubble {

namespace {

void count_traffic(Traffic& traffic, const Datagram& datagram) {
    if (datagram.bytes.size() > max_datagram_bytes) throw std::length_error("a datagram is too long");
    ++traffic.datagrams;
    traffic.bytes += wire_bytes(datagram.peer, datagram.bytes.size());
}

}  // namespace

std::size_t VirtualNetwork::add_client(const NetworkConditions& conditions) {
    const std::size_t number = clients_.size();
    const Address address =
        ipv4_address({198, 18, static_cast<std::uint8_t>(number >> 8), static_cast<std::uint8_t>(number)});
    clients_.push_back({{address, 40000},
                        NetworkSimulator(conditions, now_, Hasher().add(seed_, number, 0).value()),
                        NetworkSimulator(conditions, now_, Hasher().add(seed_, number, 1).value())});
    return number;
}

void VirtualNetwork::set_conditions(std::size_t client, const NetworkConditions& conditions) {
    clients_[client].up.set_conditions(conditions, now_);
    clients_[client].down.set_conditions(conditions, now_);
}

void VirtualNetwork::send_from_client(std::size_t client, Outbox& out) {
    Attachment& sender = clients_[client];
    for (Datagram& datagram : out) {
        count_traffic(sender.sent, datagram);
        sender.up.send({sender.endpoint, std::move(datagram.bytes)}, now_);
    }
    out.clear();
}

void VirtualNetwork::send_from_server(Outbox& out) {
    for (Datagram& datagram : out) {
        const auto client = std::find_if(clients_.begin(), clients_.end(), [&](const Attachment& each) {
            return each.endpoint == datagram.peer;
        });
        if (client == clients_.end()) continue;
        count_traffic(client->received, datagram);
        client->down.send(std::move(datagram), now_);
    }
    out.clear();
}

std::vector<Datagram> VirtualNetwork::arrivals_at_server() {
    std::vector<Datagram> arrivals;
    for (Attachment& client : clients_) {
        while (auto datagram = client.up.receive(now_)) arrivals.push_back(std::move(*datagram));
    }
    return arrivals;
}

std::vector<Datagram> VirtualNetwork::arrivals_at_client(std::size_t client) {
    std::vector<Datagram> arrivals;
    while (auto datagram = clients_[client].down.receive(now_)) {
        if (datagram->peer != endpoint_of(client)) continue;
        arrivals.push_back({server(), std::move(datagram->bytes)});
    }
    return arrivals;
}

}  // namespace rubble
