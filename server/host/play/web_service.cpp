#include "server/host/play/web_service.h"

namespace rubble {

WebService::WebService(const HostPort& address, SharedState& server, DatagramHandler handler)
    : server_(server),
      lobby_(server),
      page_(server.config.web_folder),
      sockets_(std::move(handler)),
      http_(address,
            [this](const HttpRequest& request, const HttpServer::Respond& respond) {
                HttpResponse response = answer(request);
                response.headers.emplace_back("Access-Control-Allow-Origin", "*");
                respond(std::move(response));
            },
            {.download_timeout = std::chrono::minutes(2)}) {}

Endpoint WebService::sender(const HttpRequest& request, Instant now) {
    if (server_.config.trusted_proxies.empty() && request.headers.contains("x-forwarded-for")) {
        untrusted_proxies_.write(now, "X-Forwarded-For from " + request.peer +
                                          " is ignored; if that is your proxy, name it with --trusted-proxy");
    }
    return sender_of(request, server_.config.trusted_proxies);
}

HttpResponse WebService::answer(const HttpRequest& request) {
    const Instant now = std::chrono::steady_clock::now();
    const bool is_rooms = request.path == "/rooms";
    const std::string methods = is_rooms ? "GET, HEAD, POST" : "GET, HEAD";
    if (request.method == "OPTIONS") {
        return {.headers = {{"Access-Control-Allow-Methods", methods},
                            {"Access-Control-Allow-Headers", "Content-Type, Range"},
                            {"Access-Control-Max-Age", "86400"}}};
    }
    if (is_rooms && request.method == "POST")
        return lobby_.name_room(request.body, sender(request, now).address, now);
    if (request.method != "GET")
        return {405, "this path takes " + methods + "\n", "text/plain", {{"Allow", methods}}};

    if (is_rooms) return lobby_.list_rooms(now);
    if (request.path.substr(1) == page_config_file) return lobby_.config();
    if (request.path.substr(1) == page_icon_file) return lobby_.icon();
    if (request.path == "/play") {
        if (server_.phase == ServerPhase::starting) return {503, "the server is starting\n"};
        return sockets_.upgrade(request, sender(request, now));
    }
    if (page_) return page_->answer(request);
    return request.path == "/" ? HttpResponse{503, std::string(missing_page_advice) + "\n"}
                               : HttpResponse{404};
}

}  // namespace rubble
