#include "server/host/web/url.h"

#include <memory>
#include <new>

#include <curl/curl.h>

#include "common/core/error.h"
#include "common/core/text.h"

namespace rubble {

namespace {

using CurlText = std::unique_ptr<char, decltype(&curl_free)>;

using CurlUrl = std::unique_ptr<CURLU, decltype(&curl_url_cleanup)>;

std::string url_part(CURLU* url, CURLUPart part, unsigned flags = 0) {
    char* text = nullptr;
    curl_url_get(url, part, &text, flags);
    const CurlText owned(text, curl_free);
    return owned ? text : "";
}

}  // namespace

std::string percent_decoded(std::string_view text) {
    if (text.empty()) return {};
    int size = 0;
    const CurlText decoded(curl_easy_unescape(nullptr, text.data(), static_cast<int>(text.size()), &size),
                           curl_free);
    if (!decoded) throw std::bad_alloc();
    return {decoded.get(), static_cast<std::size_t>(size)};
}

std::string public_url(const std::string& url) {
    const CurlUrl parts(curl_url(), curl_url_cleanup);
    if (const CURLUcode error =
            curl_url_set(parts.get(), CURLUPART_URL, url.c_str(), CURLU_NON_SUPPORT_SCHEME))
        throw InputError("the URL is malformed: {}", curl_url_strerror(error));
    if (const std::string scheme = url_part(parts.get(), CURLUPART_SCHEME);
        scheme != "http" && scheme != "https")
        throw InputError("a URL must begin with http:// or https://");
    for (const CURLUPart secret : {CURLUPART_USER, CURLUPART_PASSWORD, CURLUPART_QUERY, CURLUPART_FRAGMENT})
        curl_url_set(parts.get(), secret, nullptr, 0);
    return url_part(parts.get(), CURLUPART_URL);
}

std::string websocket_url(const std::string& url) {
    const CurlUrl parts(curl_url(), curl_url_cleanup);
    const bool is_sound =
        curl_url_set(parts.get(), CURLUPART_URL, url.c_str(), CURLU_NON_SUPPORT_SCHEME) == CURLUE_OK;
    std::string scheme = lower_case(url_part(parts.get(), CURLUPART_SCHEME));
    if (scheme.starts_with("http")) scheme.replace(0, 4, "ws");
    if (!is_sound || (scheme != "ws" && scheme != "wss"))
        throw InputError("it must be a URL such as wss://example.org/play");
    for (const CURLUPart part : {CURLUPART_USER, CURLUPART_PASSWORD, CURLUPART_QUERY, CURLUPART_FRAGMENT}) {
        if (!url_part(parts.get(), part).empty())
            throw InputError("it is public, so it may have no user, password, query or fragment");
    }
    const std::string whole = url_part(parts.get(), CURLUPART_URL);
    const std::string_view end = whole.ends_with("/play") ? "" : whole.ends_with('/') ? "play" : "/play";
    return fmt::format("{}{}{}", scheme, whole.substr(whole.find("://")), end);
}

std::optional<std::string> same_server_redirect(const std::string& url, const std::string& location) {
    const CurlUrl from(curl_url(), curl_url_cleanup);
    const CurlUrl to(curl_url(), curl_url_cleanup);
    if (curl_url_set(from.get(), CURLUPART_URL, url.c_str(), 0) != CURLUE_OK ||
        curl_url_set(to.get(), CURLUPART_URL, location.c_str(), 0) != CURLUE_OK)
        return std::nullopt;
    const auto both = [&](CURLUPart part) {
        return std::pair(lower_case(url_part(from.get(), part, CURLU_DEFAULT_PORT)),
                         lower_case(url_part(to.get(), part, CURLU_DEFAULT_PORT)));
    };
    const auto is_same = [&](CURLUPart part) { return both(part).first == both(part).second; };
    const bool is_upgrade = both(CURLUPART_SCHEME) == std::pair<std::string, std::string>("http", "https");
    if (!is_same(CURLUPART_HOST) || !(is_upgrade || (is_same(CURLUPART_SCHEME) && is_same(CURLUPART_PORT))))
        return std::nullopt;
    for (const CURLUPart secret : {CURLUPART_USER, CURLUPART_PASSWORD}) {
        const std::string text = url_part(from.get(), secret);
        if (!text.empty()) curl_url_set(to.get(), secret, text.c_str(), 0);
    }
    return url_part(to.get(), CURLUPART_URL);
}

}  // namespace rubble
