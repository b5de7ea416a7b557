#pragma once

#include <memory>
#include <string>
#include <string_view>

#include "server/host/shared_state.h"
#include "server/host/web/http_message.h"

// What a page needs before it joins: which game this is, where its server is, and which rooms there are.
namespace rubble {

/// Beside index.html, on --web and in an exported folder alike.
inline constexpr std::string_view page_config_file = "rubble.json";
inline constexpr std::string_view page_icon_file = "rubble-icon.png";

/// The content of `page_config_file`. `server_url` is the WebSocket's, and may be relative to the page.
std::string page_config(const Level& level, std::string_view server_url);

/// Empty if the game has none.
std::string_view icon_png(const Level& level);

/// For one thread.
class Lobby {
public:
    explicit Lobby(SharedState& server) : server_(server) {}

    HttpResponse config() const;
    HttpResponse icon() const;
    HttpResponse list_rooms(Instant now);
    /// Gives the name of a new room, if `sender` could open one now.
    HttpResponse name_room(std::string_view body, const Address& sender, Instant now);

private:
    /// That of the first room.
    std::shared_ptr<const Level> front_level() const;

    SharedState& server_;
    /// Anyone may ask as often as they like, so the list is kept for a moment.
    std::shared_ptr<const std::string> list_;
    Instant listed_at_;
};

}  // namespace rubble
