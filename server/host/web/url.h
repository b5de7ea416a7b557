#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace rubble {

/// Decodes each %XX, and leaves the rest as it is.
std::string percent_decoded(std::string_view text);

/// Tells a URL from a file's path.
inline bool is_url(std::string_view text) {
    return text.find("://") != std::string_view::npos;
}

/// An http or https URL without its user, password and query, which may be secrets. Throws InputError for
/// any other text, and does not quote it.
std::string public_url(const std::string& url);

/// The ws or wss URL of a server's /play, from that or from the URL of its page. Throws InputError.
std::string websocket_url(const std::string& url);

/// The URL to ask when `url` redirects to `location`, with the user and password of `url`. Nothing if those
/// would then go to another server: only the path and query may change, or http become https.
std::optional<std::string> same_server_redirect(const std::string& url, const std::string& location);

}  // namespace rubble
