#include "server/host/web/websocket_server.h"

#include <atomic>
#include <deque>
#include <map>
#include <mutex>
#include <optional>
#include <set>
#include <thread>
#include <utility>

#include <boost/asio/io_context.hpp>
#include <boost/asio/ip/tcp.hpp>
#include <boost/asio/post.hpp>
#include <boost/asio/steady_timer.hpp>
#include <boost/beast/core/basic_stream.hpp>
#include <boost/beast/core/flat_buffer.hpp>
#include <boost/beast/websocket.hpp>
#include <netinet/tcp.h>
#include <unistd.h>

#include "common/core/text.h"
#include "common/net/rates.h"
#include "server/host/web/http_server.h"

namespace rubble {

namespace {

namespace beast = boost::beast;
namespace asio = boost::asio;
using asio::ip::tcp;
using beast::websocket::close_code;
using boost::system::error_code;

/// An interface's index never has this bit.
constexpr std::uint32_t websocket_scope_bit = 1U << 31;
/// The most that may wait on their way from the rooms to the server's thread.
constexpr std::size_t max_queued_datagrams = 16'384;

/// What the system has taken can no longer be dropped, so it is given little more than it can send at once.
void keep_latency_low(int socket) {
    const int on = 1;
    const int unsent_bytes = 4096;
    setsockopt(socket, IPPROTO_TCP, TCP_NODELAY, &on, sizeof(on));
    setsockopt(socket, IPPROTO_TCP, TCP_NOTSENT_LOWAT, &unsent_bytes, sizeof(unsent_bytes));
}

/// One peer's socket. It lives for as long as it is listed or waits for something.
class WebSocketSession : public std::enable_shared_from_this<WebSocketSession> {
public:
    WebSocketSession(tcp::socket socket, const Endpoint& peer, const WebSocketLimits& limits,
                     const DatagramHandler& handler, std::function<void()> forget)
        : stream_(std::move(socket)),
          peer_(peer),
          limits_(limits),
          handler_(handler),
          forget_(std::move(forget)) {}

    void start(const HttpRequest& request) {
        beast::websocket::request_type upgrade(beast::http::verb::get, "/", 11);
        for (const auto& [name, value] : request.headers) upgrade.set(name, value);
        stream_.next_layer().rate_policy().read_limit(limits_.bytes_a_second);
        stream_.read_message_max(max_datagram_bytes);
        stream_.binary(true);
        stream_.auto_fragment(false);
        stream_.control_callback([this](auto /*kind*/, auto /*payload*/) { count_message(); });
        stream_.async_accept(
            upgrade, [self = shared_from_this()](error_code error) { error ? self->drop() : self->read(); });
    }

    /// `is_from_room` sets a room's datagrams apart from the answers that anyone can get.
    void send(Bytes datagram, Instant now, bool is_from_room) {
        if (close_reason_) return;
        if (waiting_.size() >= limits_.waiting_datagrams) waiting_.pop_front();
        waiting_.push_back({std::move(datagram), now, is_from_room});
        if (!is_writing_) write();
    }

    void close_if_idle(Instant now) {
        if (now - last_room_datagram_ >= limits_.idle_time) close({close_code::normal, "idle"});
    }

    /// Sends the datagrams that wait and then a Close frame. A peer that does not answer it is dropped.
    void close(const beast::websocket::close_reason& reason) {
        if (close_reason_ || is_dropped_) return;
        close_reason_ = reason;
        close_timer_.expires_after(limits_.closing_time);
        close_timer_.async_wait([self = shared_from_this()](error_code) { self->drop(); });
        if (!is_writing_) write();
    }

private:
    struct Outgoing {
        Bytes bytes;
        Instant since;
        bool is_from_room = false;
    };
    using Step = void (WebSocketSession::*)();

    void drop() {
        if (std::exchange(is_dropped_, true)) return;
        stream_.next_layer().close();
        close_timer_.cancel();
        forget_();
    }

    std::function<void(error_code, std::size_t)> then(Step step) {
        return [self = shared_from_this(), step](error_code error, std::size_t) {
            if (!error && !self->is_dropped_) return ((*self).*step)();
            // Closing aborts the read, and dropping the socket then might lose the Close frame.
            if (!self->close_reason_ || error != asio::error::operation_aborted) self->drop();
        };
    }

    void count_message() {
        if (messages_.try_spend(1, std::chrono::steady_clock::now()) || std::exchange(is_flooding_, true))
            return;
        // Not at once, since a control frame is counted from within a read.
        asio::post(stream_.get_executor(), [self = shared_from_this()] {
            self->close({close_code::policy_error, "too many messages"});
        });
    }

    void read() {
        message_.clear();
        stream_.async_read(message_, then(&WebSocketSession::take_message));
    }

    void take_message() {
        count_message();
        if (!stream_.got_binary()) close({close_code::unknown_data, "messages must be binary"});
        if (is_flooding_ || close_reason_) return;
        const Instant now = std::chrono::steady_clock::now();
        Outbox answers;
        handler_(peer_, {static_cast<const std::uint8_t*>(message_.data().data()), message_.size()}, now,
                 answers);
        for (Datagram& answer : answers) send(std::move(answer.bytes), now, false);
        read();
    }

    void write() {
        const Instant now = std::chrono::steady_clock::now();
        while (!waiting_.empty() && now - waiting_.front().since > limits_.waiting_time) waiting_.pop_front();
        is_writing_ = !waiting_.empty();
        if (!is_writing_) {
            if (close_reason_ && stream_.is_open())
                stream_.async_close(*close_reason_,
                                    [self = shared_from_this()](error_code) { self->drop(); });
            return;
        }
        writing_ = std::move(waiting_.front());
        waiting_.pop_front();
        stream_.async_write(asio::buffer(writing_.bytes), then(&WebSocketSession::end_write));
    }

    void end_write() {
        if (writing_.is_from_room) last_room_datagram_ = std::chrono::steady_clock::now();
        write();
    }

    beast::websocket::stream<beast::basic_stream<tcp, asio::any_io_executor, beast::simple_rate_policy>,
                             false>
        stream_;
    asio::steady_timer close_timer_{stream_.get_executor()};
    Endpoint peer_;
    const WebSocketLimits& limits_;
    const DatagramHandler& handler_;
    std::function<void()> forget_;

    beast::flat_buffer message_;
    RateLimit messages_{limits_.messages_a_second, 2 * limits_.messages_a_second};
    std::deque<Outgoing> waiting_;
    Outgoing writing_;
    Instant last_room_datagram_ = std::chrono::steady_clock::now();
    bool is_writing_ = false;
    bool is_flooding_ = false;
    /// Set once it is closing.
    std::optional<beast::websocket::close_reason> close_reason_;
    bool is_dropped_ = false;
};

}  // namespace

bool is_websocket(const Endpoint& peer) {
    return (peer.scope & websocket_scope_bit) != 0;
}

struct WebSocketServer::State {
    DatagramHandler handler;
    WebSocketLimits limits;

    std::mutex mutex;
    /// The subnet of each connection.
    std::multiset<Address> subnets;
    std::atomic<std::size_t> queued = 0;

    asio::io_context io{1};
    asio::steady_timer sweep_timer{io};
    /// By the scope of their peers' endpoints.
    std::map<std::uint32_t, std::shared_ptr<WebSocketSession>> sessions;
    std::uint32_t opened = 0;
    bool is_stopping = false;
    std::thread thread;

    /// With the mutex held.
    bool has_capacity_for(const Address& subnet) const {
        return subnets.size() < limits.connections && subnets.count(subnet) < limits.connections_a_subnet;
    }

    bool try_add(const Address& subnet) {
        const std::lock_guard lock(mutex);
        if (!has_capacity_for(subnet)) return false;
        subnets.insert(subnet);
        return true;
    }

    void open(int descriptor, const HttpRequest& request, Endpoint peer) {
        keep_latency_low(descriptor);
        tcp::socket socket(io);
        error_code error;
        // The family matters only to calls that name an address.
        socket.assign(tcp::v6(), descriptor, error);
        if (error) ::close(descriptor);
        if (error || !try_add(subnet_of(peer.address))) return;
        do {
            peer.scope = ++opened | websocket_scope_bit;
        } while (sessions.contains(peer.scope));
        const auto session =
            std::make_shared<WebSocketSession>(std::move(socket), peer, limits, handler, [this, peer] {
                sessions.erase(peer.scope);
                const std::lock_guard lock(mutex);
                subnets.extract(subnet_of(peer.address));
            });
        sessions.emplace(peer.scope, session);
        session->start(request);
    }

    void sweep() {
        if (is_stopping) return;
        const Instant now = std::chrono::steady_clock::now();
        for (const auto& [scope, session] : sessions) session->close_if_idle(now);
        sweep_timer.expires_after(std::min<Duration>(limits.idle_time, std::chrono::milliseconds(500)));
        sweep_timer.async_wait([this](error_code) { sweep(); });
    }

    /// The thread ends when the last socket has closed, since it then has nothing to wait for.
    void close_all() {
        is_stopping = true;
        sweep_timer.cancel();
        for (const auto& [scope, session] : sessions)
            session->close({close_code::going_away, "the server is stopping"});
    }
};

WebSocketServer::WebSocketServer(DatagramHandler handler, WebSocketLimits limits)
    : state_(new State{std::move(handler), limits}) {
    state_->limits.connections = within_descriptor_share(limits.connections);
    state_->sweep();
    state_->thread = std::thread([this] { state_->io.run(); });
}

WebSocketServer::~WebSocketServer() {
    try {
        // In turn, so that the last datagrams get their try.
        asio::post(state_->io, [this] { state_->close_all(); });
    } catch (...) {
        state_->io.stop();
    }
    state_->thread.join();
}

HttpResponse WebSocketServer::upgrade(const HttpRequest& request, const Endpoint& peer) {
    if (lower_case(request.header("upgrade")) != "websocket") {
        return {426,
                "this takes a WebSocket; a proxy must pass on the Upgrade and Connection headers\n",
                "text/plain",
                {{"Upgrade", "websocket"}}};
    }
    const std::lock_guard lock(state_->mutex);
    if (!state_->has_capacity_for(subnet_of(peer.address))) return {503, "there are too many connections\n"};
    return {.take_over = [state = state_.get(), request, peer](int descriptor) {
        asio::post(state->io, [=] { state->open(descriptor, request, peer); });
    }};
}

std::size_t WebSocketServer::send(Outbox datagrams) {
    if (state_->queued >= max_queued_datagrams) return datagrams.size();
    state_->queued += datagrams.size();
    asio::post(state_->io, [state = state_.get(), now = std::chrono::steady_clock::now(),
                            batch = std::move(datagrams)]() mutable {
        state->queued -= batch.size();
        for (Datagram& datagram : batch) {
            if (const auto session = state->sessions.find(datagram.peer.scope);
                session != state->sessions.end())
                session->second->send(std::move(datagram.bytes), now, true);
        }
    });
    return 0;
}

}  // namespace rubble
