#include "server/host/udp/game_port.h"

#include <atomic>
#include <thread>

#include <boost/asio/io_context.hpp>
#include <boost/asio/ip/udp.hpp>
#include <boost/asio/ip/v6_only.hpp>

#include "common/core/error.h"

namespace rubble {

namespace asio = boost::asio;

struct GamePort::Reader {
    using Udp = asio::ip::udp;

    /// Waking a thread costs several times as much as reading a datagram. So after a batch the thread sleeps
    /// while the next gathers, which delays no datagram by more than a sixteenth of a tick.
    static constexpr Duration gathering_time = std::chrono::milliseconds(1);

    asio::io_context io{1};
    Udp::socket socket{io};
    int descriptor = -1;
    DatagramReader batches;
    DatagramHandler handler;
    std::jthread thread;

    Udp::endpoint resolve(const HostPort& address) {
        if (!address.host.empty()) {
            return *Udp::resolver(io)
                        .resolve(address.host, std::to_string(address.port), Udp::resolver::numeric_service)
                        .begin();
        }
        boost::system::error_code no_ipv6;
        Udp::socket(io).open(Udp::v6(), no_ipv6);
        return {no_ipv6 ? Udp::v4() : Udp::v6(), address.port};
    }

    /// The first socket shares its port only once it is bound, so that it never joins another server's.
    void bind(const Udp::endpoint& endpoint, bool is_first) {
        socket.open(endpoint.protocol());
        descriptor = socket.native_handle();
        if (endpoint.address().is_v6()) socket.set_option(asio::ip::v6_only(false));
        prepare_socket(descriptor);
        if (!is_first) share_port();
        socket.bind(endpoint);
    }

    void share_port() const {
        const int on = 1;
        setsockopt(descriptor, SOL_SOCKET, SO_REUSEPORT, &on, sizeof(on));
    }

    /// One batch a turn, so that a flood cannot keep it from stopping.
    void read() {
        const std::span<const ReceivedDatagram> batch = batches.read(descriptor);
        if (batch.empty()) return await();
        Outbox answers;
        const Instant now = std::chrono::steady_clock::now();
        for (const ReceivedDatagram& datagram : batch) handler(datagram.from, datagram.bytes, now, answers);
        send_datagrams(descriptor, answers);
        if (batch.size() < DatagramReader::batch_size) std::this_thread::sleep_for(gathering_time);
        asio::post(io, [this] { read(); });
    }

    void await() {
        socket.async_wait(Udp::socket::wait_read, [this](std::error_code) { read(); });
    }
};

GamePort::GamePort(const HostPort& address, unsigned sockets) {
    try {
        Reader& first = *readers_.emplace_back(std::make_unique<Reader>());
        first.bind(first.resolve(address), true);
        const asio::ip::udp::endpoint bound = first.socket.local_endpoint();
        endpoint_ = endpoint_of(bound.data());
        if (sockets > 1) first.share_port();
        while (readers_.size() < sockets)
            readers_.emplace_back(std::make_unique<Reader>())->bind(bound, false);
    } catch (const boost::system::system_error& error) {
        throw InputError(
            "cannot listen on {}: {}", host_port_text(address),
            error.code() == asio::error::address_in_use ? "the port is in use" : error.code().message());
    }
}

GamePort::~GamePort() {
    stop();
}

void GamePort::start(const DatagramHandler& handler) {
    for (const auto& reader : readers_) {
        reader->handler = handler;
        reader->await();
        reader->thread = std::jthread([&io = reader->io] { io.run(); });
    }
}

void GamePort::stop() {
    for (const auto& reader : readers_) {
        reader->io.stop();
        if (reader->thread.joinable()) reader->thread.join();
    }
}

std::size_t GamePort::send(const Outbox& datagrams) const {
    // Threads that send at once contend less on sockets of their own.
    static std::atomic<std::size_t> senders = 0;
    thread_local const std::size_t sender = senders++;
    return send_datagrams(readers_[sender % readers_.size()]->descriptor, datagrams);
}

}  // namespace rubble
