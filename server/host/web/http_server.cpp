#include "server/host/web/http_server.h"

#include <algorithm>
#include <map>
#include <optional>
#include <thread>
#include <utility>

#include <boost/asio/io_context.hpp>
#include <boost/asio/ip/tcp.hpp>
#include <boost/asio/ip/v6_only.hpp>
#include <boost/asio/post.hpp>
#include <boost/asio/steady_timer.hpp>
#include <boost/asio/write.hpp>
#include <boost/beast/core/flat_buffer.hpp>
#include <boost/beast/http.hpp>
#include <sys/resource.h>

#include "common/core/error.h"
#include "common/core/text.h"
#include "server/host/web/url.h"

namespace rubble {

namespace {

namespace asio = boost::asio;
namespace http = boost::beast::http;
using asio::ip::tcp;
using boost::system::error_code;

constexpr Duration accept_retry_interval = std::chrono::milliseconds(20);

/// One request and its response. It lives for as long as it waits for something.
class HttpSession : public std::enable_shared_from_this<HttpSession> {
public:
    HttpSession(tcp::socket socket, const HttpLimits& limits, std::function<void(const HttpRequest&)> handle,
                std::function<void()> forget)
        : socket_(std::move(socket)),
          limits_(limits),
          handle_(std::move(handle)),
          forget_(std::move(forget)),
          deadline_(socket_.get_executor()) {}

    void start() {
        parser_.header_limit(static_cast<std::uint32_t>(limits_.header_bytes));
        parser_.body_limit(limits_.body_bytes);
        set_deadline(limits_.peer_timeout);
        http::async_read_header(socket_, buffer_, parser_, then(&HttpSession::take_header));
    }

    bool awaits_handler() const { return awaits_handler_; }

    void respond(HttpResponse response) {
        if (!std::exchange(awaits_handler_, false)) return;
        if (!response.take_over) return send(std::move(response));
        error_code error;
        const int descriptor = socket_.release(error);
        if (!error) response.take_over(descriptor);
        close();
    }

    void close() {
        error_code ignored;
        socket_.close(ignored);
        deadline_.cancel();
        forget_();
    }

private:
    using Step = void (HttpSession::*)(error_code);

    std::function<void(error_code, std::size_t)> then(Step step) {
        return [self = shared_from_this(), step](error_code error, std::size_t) {
            if (self->socket_.is_open()) ((*self).*step)(error);
        };
    }

    /// One deadline covers a whole stage, so that a peer gains nothing by sending a byte at a time.
    void set_deadline(Duration time) {
        deadline_.expires_after(time);
        deadline_.async_wait([self = shared_from_this()](error_code cancelled) {
            if (cancelled || self->deadline_.expiry() > std::chrono::steady_clock::now()) return;
            self->awaits_handler_ ? self->respond({503, "there was no answer in time\n"}) : self->close();
        });
    }

    void take_header(error_code error) {
        if (error) return refuse(error);
        if (!boost::beast::iequals(parser_.get()[http::field::expect], "100-continue")) return read_body({});
        static constexpr std::string_view go_on = "HTTP/1.1 100 Continue\r\n\r\n";
        asio::async_write(socket_, asio::buffer(go_on), then(&HttpSession::read_body));
    }

    void read_body(error_code error) {
        if (error) return close();
        http::async_read(socket_, buffer_, parser_, then(&HttpSession::take_request));
    }

    void take_request(error_code error) {
        if (error) return refuse(error);
        http::request<http::string_body>& message = parser_.get();
        const std::string target(message.target());
        if (!target.starts_with('/')) return send({400, "the path is malformed\n"});
        const tcp::endpoint peer = socket_.remote_endpoint(error);
        awaits_handler_ = true;
        set_deadline(limits_.handler_timeout);
        HttpRequest request{is_head() ? "GET" : std::string(message.method_string()),
                            percent_decoded(target.substr(0, target.find('?'))),
                            std::move(message.body()),
                            std::string(message[http::field::authorization]),
                            peer.address().to_string(),
                            peer.port()};
        for (const auto& field : message) {
            std::string& values = request.headers[lower_case(std::string(field.name_string()))];
            values += (values.empty() ? "" : ",") + std::string(field.value());
        }
        handle_(request);
    }

    bool is_head() const { return parser_.get().method() == http::verb::head; }

    void refuse(error_code error) {
        if (error == http::error::body_limit)
            return send({413, fmt::format("a body has at most {} bytes\n", limits_.body_bytes)});
        if (error == http::error::header_limit || error == http::error::buffer_overflow)
            return send({431, fmt::format("a header has at most {} bytes\n", limits_.header_bytes)});
        const bool malformed = error.category() == make_error_code(http::error::bad_method).category() &&
                               error != http::error::end_of_stream;
        malformed ? send({400, "the request is malformed: " + error.message() + "\n"}) : close();
    }

    void send(HttpResponse response) {
        response_.result(static_cast<unsigned>(response.status));
        response_.keep_alive(false);
        response_.set(http::field::content_type, response.content_type);
        response_.set(http::field::cache_control, "no-store");
        response_.set("X-Content-Type-Options", "nosniff");
        for (const auto& [name, value] : response.headers) response_.set(name, value);
        body_ = response.shared_body ? response.shared_body
                                     : std::make_shared<std::string>(std::move(response.body));
        const std::string_view part =
            std::string_view(*body_).substr(response.range.first, response.range.second);
        if (response_.result() != http::status::not_modified) response_.content_length(part.size());
        if (!is_head()) response_.body() = {part.data(), part.size()};
        set_deadline(limits_.download_timeout);
        http::async_write(socket_, response_, then(&HttpSession::finish));
    }

    void finish(error_code error) {
        response_ = {};
        body_.reset();
        set_deadline(limits_.peer_timeout);
        if (!error) socket_.shutdown(tcp::socket::shutdown_send, error);
        discard_input(error);
    }

    /// Closing with input unread would reset the connection, and the peer might lose the response.
    void discard_input(error_code error) {
        if (error) return close();
        buffer_.clear();
        socket_.async_read_some(buffer_.prepare(limits_.header_bytes), then(&HttpSession::discard_input));
    }

    tcp::socket socket_;
    HttpLimits limits_;
    std::function<void(const HttpRequest&)> handle_;
    std::function<void()> forget_;
    asio::steady_timer deadline_;
    boost::beast::flat_buffer buffer_{limits_.header_bytes + limits_.body_bytes};
    http::request_parser<http::string_body> parser_;
    std::shared_ptr<const std::string> body_;
    http::response<http::span_body<const char>> response_;
    bool awaits_handler_ = false;
};

}  // namespace

struct HttpServer::State {
    HostPort address;
    Handler handler;
    HttpLimits limits;

    asio::io_context io{1};
    tcp::acceptor acceptor{io};
    /// A descriptor that is given up when the process has no other, so that a peer still gets its answer.
    tcp::socket spare{io};
    asio::steady_timer retry{io};
    /// Oldest first.
    std::map<std::uint64_t, std::shared_ptr<HttpSession>> sessions;
    std::uint64_t accepted = 0;
    std::thread thread;

    void listen() {
        if (address.host.empty()) {
            error_code no_ipv6;
            tcp::socket(io).open(tcp::v6(), no_ipv6);
            address.host = no_ipv6 ? "0.0.0.0" : "::";
        }
        const tcp::endpoint endpoint =
            *tcp::resolver(io)
                 .resolve(address.host, std::to_string(address.port), tcp::resolver::numeric_service)
                 .begin();
        acceptor.open(endpoint.protocol());
        acceptor.set_option(tcp::acceptor::reuse_address(true));
        if (endpoint.address().is_v6()) acceptor.set_option(asio::ip::v6_only(false));
        acceptor.bind(endpoint);
        acceptor.listen();
        acceptor.non_blocking(true);
        address.port = acceptor.local_endpoint().port();
        keep_spare();
    }

    void keep_spare() {
        error_code none_left;
        if (!spare.is_open()) spare.open(tcp::v4(), none_left);
    }

    /// It waits before it accepts, since accept() reports a lack of descriptors even when nobody is calling.
    void await_peer() {
        acceptor.async_wait(tcp::acceptor::wait_read, [this](error_code) {
            if (accept_peer()) return await_peer();
            retry.expires_after(accept_retry_interval);
            retry.async_wait([this](error_code) { await_peer(); });
        });
    }

    bool accept_peer() {
        if (sessions.size() >= limits.connections && !close_oldest()) return false;
        error_code error;
        tcp::socket socket = acceptor.accept(error);
        if (error == asio::error::no_descriptors ||
            error == boost::system::errc::too_many_files_open_in_system) {
            if (!spare.is_open()) close_oldest();
            spare.close(error);
            socket = acceptor.accept(error);
        }
        if (error) return error == asio::error::would_block;
        const std::uint64_t id = ++accepted;
        const auto session = std::make_shared<HttpSession>(
            std::move(socket), limits, [this, id](const HttpRequest& request) { handle(id, request); },
            [this, id] {
                sessions.erase(id);
                keep_spare();
            });
        sessions.emplace(id, session);
        session->start();
        return true;
    }

    bool close_oldest() {
        const auto oldest =
            std::ranges::find_if(sessions, [](const auto& entry) { return !entry.second->awaits_handler(); });
        if (oldest == sessions.end()) return false;
        const std::shared_ptr<HttpSession> kept_alive = oldest->second;
        kept_alive->close();
        return true;
    }

    void handle(std::uint64_t id, const HttpRequest& request) {
        const Respond respond = [this, id](HttpResponse response) {
            asio::post(io, [this, id, answer = std::move(response)]() mutable {
                const auto entry = sessions.find(id);
                if (entry == sessions.end()) return;
                const std::shared_ptr<HttpSession> kept_alive = entry->second;
                kept_alive->respond(std::move(answer));
            });
        };
        try {
            handler(request, respond);
        } catch (const std::exception& error) {
            respond({503, fmt::format("{}\n", error.what())});
        }
    }
};

HttpServer::HttpServer(const HostPort& address, Handler handler, HttpLimits limits)
    : state_(new State{address, std::move(handler), limits}) {
    state_->limits.connections = within_descriptor_share(limits.connections);
    try {
        state_->listen();
    } catch (const boost::system::system_error& error) {
        throw InputError(
            "cannot serve HTTP on {}: {}", host_port_text(address),
            error.code() == asio::error::address_in_use ? "the port is in use" : error.code().message());
    }
    state_->await_peer();
    state_->thread = std::thread([this] { state_->io.run(); });
}

HttpServer::~HttpServer() {
    state_->io.stop();
    state_->thread.join();
}

const HostPort& HttpServer::address() const {
    return state_->address;
}

std::size_t within_descriptor_share(std::size_t connections) {
    rlimit limit{};
    getrlimit(RLIMIT_NOFILE, &limit);
    return std::min<std::size_t>(connections, limit.rlim_cur / 4);
}

}  // namespace rubble
