// The only calls that need sockets, files or threads.
#include <cstddef>
#include <future>
#include <thread>

#include "client/io/udp_socket.h"
#include "client/library/handle.h"
#include "client/library/system/stay_loaded.h"

namespace rubble {
namespace {

/// A socket to a host whose name is still being looked up. Until that is done, datagrams wait.
class PendingSocket final : public Transport {
public:
    PendingSocket(const std::string& address, const std::optional<NetworkConditions>& link) {
        std::packaged_task lookup(
            [=] { return std::make_unique<UdpSocket>(address, link, Instant::clock::now()); });
        lookup_ = lookup.get_future();
        // Nothing joins it, since closing must not wait for a slow name server.
        stay_loaded();
        std::thread(std::move(lookup)).detach();
    }

    const Endpoint& server() const override { return server_; }
    bool idle() const override { return !socket_ || socket_->idle(); }

    void send(Outbox outbox, Instant now) override {
        if (!outbox.empty()) waiting_ = std::move(outbox);
        if (!socket_) return;
        for (Datagram& datagram : waiting_) datagram.peer = socket_->server();
        socket_->send(std::exchange(waiting_, {}), now);
    }

    /// Throws, once, if the host is unknown.
    std::vector<Bytes> receive(Instant now) override {
        if (lookup_.valid() && lookup_.wait_for(Duration()) == std::future_status::ready) {
            try {
                socket_ = lookup_.get();
            } catch (const InputError& error) {
                throw ConnectionError(error.what());
            }
        }
        return socket_ ? socket_->receive(now) : std::vector<Bytes>();
    }

private:
    Endpoint server_;
    std::future<std::unique_ptr<UdpSocket>> lookup_;
    std::unique_ptr<UdpSocket> socket_;
    Outbox waiting_;
};

bool needs_lookup(const std::string& address) {
    const HostPort server = split_host_port(address);
    return server.port != 0 && !server.host.empty() && !parse_address(server.host);
}

/// As char8_t a path is UTF-8 on every system, where plain char would be in Windows' code page.
std::filesystem::path utf8_path(std::string_view text) {
    return std::u8string(text.begin(), text.end());
}

}  // namespace

KeptKey default_key(const std::string& folder, const std::string& name) {
    if (!folder.empty()) return take_kept_key(utf8_path(folder), name);
    try {
        return take_kept_key(state_folder() / "library", name);
    } catch (const InputError&) {
        // A game must still start where nothing can be written.
        return {random_key()};
    }
}

}  // namespace rubble

using namespace rubble;

RubbleClient* rubble_connect(const RubbleOptions* options, size_t size) {
    return guarded<RubbleClient*>(nullptr, [&] {
        const RubbleOptions given = copy_in(options, size, "the options");

        const std::string address = &required(given.address, "the address");
        std::optional<NetworkConditions> link;
        if (!text_or_empty(given.link).empty()) link = parse_network_conditions(given.link);
        if (needs_lookup(address)) return new_client(given, std::make_unique<PendingSocket>(address, link));
        return new_client(given, std::make_unique<UdpSocket>(address, link, Instant::clock::now()));
    });
}

RubbleClient* rubble_open_recording(const char* path) {
    return guarded<RubbleClient*>(nullptr, [&] {
        return new_client(std::make_unique<ReplayPlayer>(utf8_path(&required(path, "the path"))));
    });
}
