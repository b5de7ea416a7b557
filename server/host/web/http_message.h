#pragma once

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
};

struct HttpResponse {
    int status = 200;
    std::string body;
    std::string content_type = "text/plain";
    /// Further ones, for a server to send.
    std::vector<std::pair<std::string, std::string>> headers;
};

}  // namespace rubble
