#include "server/host/web/http_client.h"

#include <algorithm>
#include <array>
#include <memory>

#include <curl/curl.h>

namespace rubble {

namespace {

constexpr std::size_t max_response_bytes = 1 << 20;

using CurlHeaders = std::unique_ptr<curl_slist, decltype(&curl_slist_free_all)>;

CurlHeaders headers_for(const HttpRequest& request) {
    curl_slist* list = nullptr;
    if (!request.body.empty()) list = curl_slist_append(list, "Content-Type: application/json");
    if (!request.authorization.empty())
        list = curl_slist_append(list, ("Authorization: " + request.authorization).c_str());
    return {list, curl_slist_free_all};
}

std::size_t keep_response_part(char* data, std::size_t /*always_1*/, std::size_t size, void* body) {
    std::string& kept = *static_cast<std::string*>(body);
    kept.append(data, std::min(size, max_response_bytes - kept.size()));
    return size;
}

int ask_to_give_up(void* gives_up, curl_off_t, curl_off_t, curl_off_t, curl_off_t) {
    return (*static_cast<const std::function<bool()>*>(gives_up))() ? 1 : 0;
}

}  // namespace

HttpResponse call_url(const std::string& url, const HttpRequest& request, Duration timeout,
                      const std::function<bool()>& gives_up) {
    static const CURLcode started = curl_global_init(CURL_GLOBAL_DEFAULT);
    HttpResponse response;
    std::array<char, CURL_ERROR_SIZE> cause{};
    const CurlHeaders headers = headers_for(request);
    const std::unique_ptr<CURL, decltype(&curl_easy_cleanup)> curl(curl_easy_init(), curl_easy_cleanup);
    if (started != CURLE_OK || !curl) return {0, "libcurl cannot start"};

    const auto set = [&curl](CURLoption option, auto value) { curl_easy_setopt(curl.get(), option, value); };
    set(CURLOPT_URL, (url + request.path).c_str());
    set(CURLOPT_PROTOCOLS_STR, "http,https");
    set(CURLOPT_PROXY, "");
    set(CURLOPT_USERAGENT, "rubble-server/" RUBBLE_VERSION);
    set(CURLOPT_CUSTOMREQUEST, request.method.c_str());
    set(CURLOPT_HTTPHEADER, headers.get());
    if (!request.body.empty()) {
        set(CURLOPT_POSTFIELDSIZE, static_cast<long>(request.body.size()));
        set(CURLOPT_POSTFIELDS, request.body.data());
    }
    set(CURLOPT_TIMEOUT_MS, static_cast<long>(std::chrono::ceil<std::chrono::milliseconds>(timeout).count()));
    set(CURLOPT_NOSIGNAL, 1L);
    // Or else a name server that does not answer would outlast the timeout.
    set(CURLOPT_QUICK_EXIT, 1L);
    set(CURLOPT_ERRORBUFFER, cause.data());
    set(CURLOPT_WRITEFUNCTION, keep_response_part);
    set(CURLOPT_WRITEDATA, &response.body);
    set(CURLOPT_NOPROGRESS, gives_up ? 0L : 1L);
    set(CURLOPT_XFERINFOFUNCTION, ask_to_give_up);
    set(CURLOPT_XFERINFODATA, &gives_up);

    if (const CURLcode error = curl_easy_perform(curl.get()); error != CURLE_OK)
        return {0, cause.front() != 0 ? cause.data() : curl_easy_strerror(error)};
    long status = 0;
    const char* type = nullptr;
    curl_easy_getinfo(curl.get(), CURLINFO_RESPONSE_CODE, &status);
    curl_easy_getinfo(curl.get(), CURLINFO_CONTENT_TYPE, &type);
    curl_off_t retry_after_s = 0;
    const char* location = nullptr;
    curl_easy_getinfo(curl.get(), CURLINFO_RETRY_AFTER, &retry_after_s);
    curl_easy_getinfo(curl.get(), CURLINFO_REDIRECT_URL, &location);
    response.status = static_cast<int>(status);
    response.retry_after = std::chrono::seconds(std::max<curl_off_t>(retry_after_s, 0));
    if (location != nullptr) response.location = location;
    if (type != nullptr) response.content_type = type;
    return response;
}

HttpResponse call_http(const HostPort& server, const HttpRequest& request, Duration timeout) {
    return call_url("http://" + host_port_text(server), request, timeout);
}

}  // namespace rubble
