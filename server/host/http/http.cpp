#include "server/host/http/http.h"

#include <thread>

#include <httplib.h>
#include <nlohmann/json.hpp>

#include "common/core/error.h"
#include "common/core/png.h"
#include "common/core/text.h"
#include "common/net/crypto.h"
#include "server/host/http/admin.h"
#include "server/host/http/status.h"
#include "server/host/http/thumbnail.h"

namespace rubble {

namespace {

constexpr std::size_t http_threads = 8;
constexpr std::size_t max_http_body_bytes = 8 << 10;
constexpr time_t http_patience_s = 2;
constexpr Duration picture_lifetime = std::chrono::milliseconds(500);

constexpr const char* status_page =
#include "status_page.inc"
    ;

void answer_check(httplib::Response& response, bool good, const char* problem) {
    response.status = good ? 200 : 503;
    response.set_content(good ? "ok\n" : problem, "text/plain");
}

}  // namespace

struct HttpService::State {
    SharedState& server;
    HostPort address;
    httplib::Server http;
    std::thread thread;

    /// Drawing holds up the room, so however many ask, each is drawn at most twice a second.
    std::mutex pictures_mutex;
    std::map<std::string, std::pair<Instant, Bytes>> pictures;

    std::mutex wrong_tokens_mutex;
    ThrottledLog wrong_tokens{LogLevel::warning};

    void serve_picture(const std::string& name, httplib::Response& response) {
        const std::shared_ptr<HostedRoom> hosted = server.rooms.find(name);
        if (!hosted) {
            response.status = 404;
            return;
        }
        const std::lock_guard lock(pictures_mutex);
        const Instant now = std::chrono::steady_clock::now();
        std::erase_if(pictures,
                      [&](const auto& picture) { return now - picture.second.first > picture_lifetime; });
        if (!pictures.contains(hosted->name())) {
            Image image;
            hosted->inspect([&](const Room& room) { image = draw_thumbnail(room.simulation()); });
            pictures[hosted->name()] = {now, encode_png(image)};
        }
        response.set_content(std::string(text_of(pictures[hosted->name()].second)), "image/png");
    }

    bool is_admin(const httplib::Request& request) const {
        const std::string header = request.get_header_value("Authorization");
        constexpr std::string_view scheme = "bearer ";
        // Hashing first hides the token's length as well.
        return lower_case(header).starts_with(scheme) &&
               same_secret(digest({bytes_of(header).subspan(scheme.size())}),
                           digest({bytes_of(*server.config.admin_token)}));
    }

    void serve_admin(const httplib::Request& request, httplib::Response& response) {
        AdminReply reply{403,
                         R"({"error":"the admin API is off; start the server with --admin-token-file"})"};
        if (server.config.admin_token && is_admin(request)) {
            reply = call_admin(server, request.method, request.matches[1].str(), request.body);
        } else if (server.config.admin_token) {
            reply = {401, R"({"error":"the bearer token is missing or wrong"})"};
            response.set_header("WWW-Authenticate", "Bearer");
            const std::lock_guard lock(wrong_tokens_mutex);
            wrong_tokens.write(std::chrono::steady_clock::now(),
                               "admin call without the token from " + request.remote_addr);
        }
        response.status = reply.status;
        response.set_content(reply.body + "\n", "application/json");
    }

    void add_routes() {
        using httplib::Request;
        using httplib::Response;
        http.Get("/", [](const Request&, Response& response) {
            response.set_content(status_page, "text/html; charset=utf-8");
        });
        http.Get("/healthz", [this](const Request&, Response& response) {
            answer_check(response, server.healthy(), "stuck\n");
        });
        http.Get("/readyz", [this](const Request&, Response& response) {
            answer_check(response, server.phase == ServerPhase::ready && server.healthy(),
                         "not taking players\n");
        });
        http.Get("/status", [this](const Request&, Response& response) {
            response.set_content(json_text(status_json(server.report(server.rooms.all()))) + "\n",
                                 "application/json");
        });
        http.Get("/metrics", [this](const Request&, Response& response) {
            response.set_content(metrics_text(server.report(server.rooms.all())),
                                 "text/plain; version=0.0.4; charset=utf-8");
        });
        http.Get(R"(/rooms/([\w-]{1,64})\.png)", [this](const Request& request, Response& response) {
            serve_picture(request.matches[1], response);
        });
        const std::string admin_path = "/admin/(.{1,128})";
        const auto admin = [this](const Request& request, Response& response) {
            serve_admin(request, response);
        };
        http.Get(admin_path, admin).Post(admin_path, admin).Put(admin_path, admin).Delete(admin_path, admin);
    }

    void set_limits() {
        http.new_task_queue = [] { return new httplib::ThreadPool(http_threads); };
        // The library would share a port that is in use, and hold a thread for each idle connection.
        http.set_socket_options([](int socket) {
            const int on = 1;
            setsockopt(socket, SOL_SOCKET, SO_REUSEADDR, &on, sizeof(on));
        });
        http.set_keep_alive_max_count(1).set_keep_alive_timeout(http_patience_s);
        http.set_read_timeout(http_patience_s).set_write_timeout(http_patience_s);
        http.set_payload_max_length(max_http_body_bytes);
        http.set_default_headers({{"Cache-Control", "no-store"}, {"X-Content-Type-Options", "nosniff"}});
        http.set_pre_routing_handler([](const httplib::Request& request, httplib::Response& response) {
            // The limit on a body's size does not cover these, and no answer is worth cutting into ranges.
            if (!request.has_header("Transfer-Encoding") && !request.has_header("Content-Encoding") &&
                request.ranges.size() <= 1) {
                auto& headers = const_cast<httplib::Headers&>(request.headers);
                // Without a length, the library would wait for a body until the client hangs up.
                if (!request.has_header("Content-Length")) headers.emplace("Content-Length", "0");
                // Its Brotli is set to its slowest, and would take a tick's CPU from the rooms.
                headers.erase("Accept-Encoding");
                return httplib::Server::HandlerResponse::Unhandled;
            }
            const_cast<httplib::Ranges&>(request.ranges).clear();
            response.status = 400;
            response.set_content("send a plain body with Content-Length, and at most one range\n",
                                 "text/plain");
            return httplib::Server::HandlerResponse::Handled;
        });
    }
};

HttpService::HttpService(const HostPort& address, SharedState& server) : state_(new State{server, address}) {
    httplib::Server& http = state_->http;
    state_->set_limits();
    state_->add_routes();
    errno = 0;
    const int port = address.port == 0 ? http.bind_to_any_port(address.host)
                                       : (http.bind_to_port(address.host, address.port) ? address.port : -1);
    if (port < 0) {
        throw InputError("cannot serve HTTP on {}: {}", this->address(),
                         errno == EADDRINUSE ? "the port is in use"
                                             : "it is no address of this machine, or is not allowed");
    }
    state_->address.port = static_cast<std::uint16_t>(port);
    state_->thread = std::thread([&http] { http.listen_after_bind(); });
    // Until then, stop() would do nothing.
    while (!http.is_running()) std::this_thread::sleep_for(std::chrono::milliseconds(1));
}

HttpService::~HttpService() {
    state_->http.stop();
    state_->thread.join();
}

std::string HttpService::address() const {
    return host_port_text(state_->address);
}

bool probe_health(const HostPort& address) {
    const bool everywhere = address.host == "0.0.0.0" || address.host == "::";
    httplib::Client client(everywhere ? "localhost" : address.host, address.port);
    client.set_connection_timeout(http_patience_s);
    client.set_read_timeout(http_patience_s);
    const httplib::Result result = client.Get("/healthz");
    return result && result->status == 200;
}

}  // namespace rubble
