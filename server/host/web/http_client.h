#pragma once

#include <functional>
#include <string>

#include "common/core/time.h"
#include "common/net/datagram.h"
#include "server/host/web/http_message.h"

namespace rubble {

/// Sends one request, whose body is JSON, to an http or https URL followed by the request's path. It uses no
/// proxy, follows no redirect, and keeps the first MiB of the response. With no response, the status is 0 and
/// the body says why. `gives_up` is asked at least once a second.
HttpResponse call_url(const std::string& url, const HttpRequest& request, Duration timeout,
                      const std::function<bool()>& gives_up = {});

HttpResponse call_http(const HostPort& server, const HttpRequest& request, Duration timeout);

}  // namespace rubble
