#include "server/host/play/web_service.h"

namespace rubble {

WebService::WebService(const HostPort& address, const SharedState& server, DatagramHandler handler)
    : server_(server),
      page_(server.config.web_folder),
      sockets_(std::move(handler)),
      http_(address,
            [this](const HttpRequest& request, const HttpServer::Respond& respond) {
                respond(answer(request));
            },
            {.download_timeout = std::chrono::minutes(2)}) {}

HttpResponse WebService::answer(const HttpRequest& request) {
    if (request.method != "GET") return {405, "only GET is served\n", "text/plain", {{"Allow", "GET, HEAD"}}};
    if (request.path == "/play") {
        if (server_.phase == ServerPhase::starting) return {503, "the server is starting\n"};
        if (server_.config.trusted_proxies.empty() && request.headers.contains("x-forwarded-for")) {
            untrusted_proxies_.write(std::chrono::steady_clock::now(),
                                     "X-Forwarded-For from " + request.peer +
                                         " is ignored; if that is your proxy, name it with --trusted-proxy");
        }
        return sockets_.upgrade(request, sender_of(request, server_.config.trusted_proxies));
    }
    if (page_) return page_->answer(request);
    return request.path == "/" ? HttpResponse{503, std::string(missing_page_advice) + "\n"}
                               : HttpResponse{404};
}

}  // namespace rubble
