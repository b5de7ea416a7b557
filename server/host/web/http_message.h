#pragma once

#include <chrono>
#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <string>
#include <utility>
#include <vector>

namespace rubble {

struct HttpRequest {
    std::string method;
    /// A server's handler gets it decoded, and without the query.
    std::string path;
    std::string body;
    /// The value of the Authorization header.
    std::string authorization;
    /// For a server's handler: the address that it came from.
    std::string peer;
    std::uint16_t peer_port = 0;
    /// For a server's handler, by their names in lower case. Those of one name are joined by commas.
    std::map<std::string, std::string> headers;

    /// Empty if it is missing.
    std::string header(const std::string& name) const {
        const auto entry = headers.find(name);
        return entry == headers.end() ? "" : entry->second;
    }
};

struct HttpResponse {
    int status = 200;
    std::string body;
    std::string content_type = "text/plain";
    /// Further ones, for a server to send.
    std::vector<std::pair<std::string, std::string>> headers;
    /// In place of `body`, for one that many peers may be taking at once.
    std::shared_ptr<const std::string> shared_body;
    /// Where the part of the body that a server sends begins, and its size.
    std::pair<std::size_t, std::size_t> range{0, std::string::npos};
    /// For an upgrade to another protocol: nothing is sent, and this takes the connection's descriptor.
    std::function<void(int)> take_over;
    /// For a client: what Retry-After asks for, and the whole URL that a redirect names.
    std::chrono::seconds retry_after{};
    std::string location;
};

}  // namespace rubble
