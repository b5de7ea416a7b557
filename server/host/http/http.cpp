#include "server/host/http/http.h"

#include <nlohmann/json.hpp>

#include "common/core/text.h"
#include "common/net/crypto.h"
#include "server/host/http/admin.h"
#include "server/host/http/status.h"
#include "server/host/http/thumbnail.h"
#include "server/host/web/http_client.h"
#include "server/host/web/http_server.h"
#include "server/host/work_queues.h"

namespace rubble {

namespace {

constexpr Duration probe_timeout = std::chrono::seconds(2);
constexpr std::size_t max_admin_path_bytes = 128;

constexpr std::string_view status_page =
#include "status_page.inc"
    ;

HttpResponse check_response(const std::optional<std::string>& problem) {
    return problem ? HttpResponse{503, *problem + "\n"} : HttpResponse{200, "ok\n"};
}

/// What stands between `before` and `after`. Empty if the path has another form.
std::string path_between(std::string_view path, std::string_view before, std::string_view after = {}) {
    if (!path.starts_with(before)) return {};
    path.remove_prefix(before.size());
    return path.ends_with(after) ? std::string(path.substr(0, path.size() - after.size())) : "";
}

}  // namespace

struct HttpService::State {
    using Respond = HttpServer::Respond;

    SharedState& server;
    HostPort address;
    ThumbnailCache maps;
    ThrottledLog wrong_tokens{LogLevel::warning};
    WorkQueues work;
    HttpServer http{address,
                    [this](const HttpRequest& request, const Respond& respond) { route(request, respond); }};

    /// Health is answered on the spot. Whatever takes time or waits for a room goes to a queue.
    void route(const HttpRequest& request, const Respond& respond) {
        const std::string& path = request.path;
        if (const std::string call = path_between(path, "/admin/");
            !call.empty() && call.size() <= max_admin_path_bytes)
            return serve_admin(request, call, respond);
        if (request.method != "GET") return respond({404});
        if (path == "/") return respond({200, std::string(status_page), "text/html; charset=utf-8"});
        if (path == "/healthz") return respond(check_response(server.health_problem()));
        if (path == "/readyz") {
            const bool ready = server.phase == ServerPhase::ready && !server.stall();
            return respond(ready ? check_response({}) : check_response("not taking players"));
        }
        if (path == "/status") {
            return queue("status", respond, [this] {
                return json_response(
                    200, json_text(status_json(server.status(server.rooms.all()), server.healthy())));
            });
        }
        if (path == "/metrics") {
            return queue("metrics", respond, [this] {
                return HttpResponse{
                    200, metrics_text(server.status(server.rooms.all()), server.player_room_figures()),
                    "text/plain; version=0.0.4; charset=utf-8"};
            });
        }
        const std::string name = path_between(path, "/rooms/", ".png");
        const std::shared_ptr<HostedRoom> room = name.empty() ? nullptr : server.rooms.find(name);
        if (!room) return respond({404});
        queue("map " + room->name(), respond, [this, room] {
            return HttpResponse{200, maps.png_of(room), "image/png"};
        });
    }

    void queue(const std::string& name, const Respond& respond, const std::function<HttpResponse()>& answer) {
        const bool taken = work.add(name, [respond, answer] {
            try {
                respond(answer());
            } catch (const std::exception& error) {
                respond(error_response(503, error.what()));
            }
        });
        if (!taken) respond(error_response(503, "too many such calls are waiting"));
    }

    bool is_admin(const std::string& header) const {
        constexpr std::string_view scheme = "bearer ";
        // Hashing first hides the token's length as well.
        return lower_case(header).starts_with(scheme) &&
               same_secret(digest({bytes_of(header).subspan(scheme.size())}),
                           digest({bytes_of(*server.config.admin_token)}));
    }

    void serve_admin(const HttpRequest& request, const std::string& call, const Respond& respond) {
        if (!server.config.admin_token)
            return respond(
                error_response(403, "the admin API is off; start the server with --admin-token-file"));
        if (!is_admin(request.authorization)) {
            wrong_tokens.write(std::chrono::steady_clock::now(),
                               "admin call without the token from " + request.peer);
            HttpResponse refusal = error_response(401, "the bearer token is missing or wrong");
            refusal.headers.emplace_back("WWW-Authenticate", "Bearer");
            return respond(std::move(refusal));
        }
        // Only calls with the same method and path wait for each other, and a path names its room.
        queue(request.method + " " + call, respond, [this, request, call] {
            const AdminReply reply = call_admin(server, request.method, call, request.body);
            return json_response(reply.status, reply.body);
        });
    }
};

HttpService::HttpService(const HostPort& address, SharedState& server) : state_(new State{server, address}) {}

HttpService::~HttpService() {
    // The jobs answer through the HTTP server, so they end before it does.
    state_->work.close();
}

const HostPort& HttpService::address() const {
    return state_->http.address();
}

bool probe_health(const HostPort& address) {
    const bool everywhere = address.host == "0.0.0.0" || address.host == "::";
    return call_http({everywhere ? "localhost" : address.host, address.port}, {"GET", "/healthz"},
                     probe_timeout)
               .status == 200;
}

}  // namespace rubble
