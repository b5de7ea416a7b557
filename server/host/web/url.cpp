#include "server/host/web/url.h"

#include <memory>
#include <new>

#include <curl/curl.h>

#include "common/core/error.h"

namespace rubble {

namespace {

using CurlText = std::unique_ptr<char, decltype(&curl_free)>;

std::string url_part(CURLU* url, CURLUPart part) {
    char* text = nullptr;
    curl_url_get(url, part, &text, 0);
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
    const std::unique_ptr<CURLU, decltype(&curl_url_cleanup)> parts(curl_url(), curl_url_cleanup);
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

}  // namespace rubble
