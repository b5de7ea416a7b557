#include "server/host/play/lobby.h"

#include <nlohmann/json.hpp>

#include "common/core/error.h"
#include "common/core/text.h"
#include "server/host/http/status.h"

namespace rubble {

namespace {

constexpr Duration list_kept_for = std::chrono::milliseconds(250);

nlohmann::ordered_json listed_room(const RoomStatus& room, bool shows_names) {
    nlohmann::ordered_json json = room_summary(room);
    json.update({{"title", room.title},
                 {"spectators", room.stats.spectators},
                 {"bots", room.bots},
                 {"names", nlohmann::ordered_json::array()}});
    for (const MemberInfo& member : room.members) {
        if (shows_names && !member.spectator) json["names"].push_back(member.name);
    }
    return json;
}

/// Throws InputError.
std::string wished_room_name(std::string_view body) {
    const auto refuse_nesting = [](int depth, nlohmann::json::parse_event_t, nlohmann::json&) {
        if (depth > 1) throw InputError("the body is nested too deep");
        return true;
    };
    const nlohmann::json wish = nlohmann::json::parse(body.empty() ? "{}" : body, refuse_nesting, false);
    if (!wish.is_object()) throw InputError("the body must be a JSON object");
    for (const auto& [key, value] : wish.items()) {
        if (key != "name" && key != "private") throw InputError("this call takes no \"{}\"", printable(key));
        if (key == "name" && !value.is_string()) throw InputError("\"name\" must be a string");
        if (key == "private" && !value.is_boolean()) throw InputError("\"private\" must be true or false");
    }
    return new_player_room_name(wish.value("name", ""), wish.value("private", false));
}

}  // namespace

std::string page_config(const Level& level, std::string_view server_url) {
    nlohmann::ordered_json json{{"server", server_url},
                                {"title", level.presentation.title},
                                {"help", level.presentation.help},
                                {"icon", nullptr}};
    if (level.presentation.icon) json["icon"] = page_icon_file;
    return json_text(json) + "\n";
}

std::string_view icon_png(const Level& level) {
    return level.presentation.icon ? text_of(level.pictures[*level.presentation.icon].png) : "";
}

std::shared_ptr<const Level> Lobby::front_level() const {
    const std::shared_ptr<HostedRoom> first = server_.rooms.find("");
    return first ? first->level() : server_.config.default_scenario.setup.level;
}

HttpResponse Lobby::config() const {
    return {200, page_config(*front_level(), "play"), "application/json"};
}

HttpResponse Lobby::icon() const {
    const std::shared_ptr<const Level> level = front_level();
    const std::string_view png = icon_png(*level);
    return png.empty() ? HttpResponse{404, "the game has no icon\n"}
                       : HttpResponse{200, std::string(png), "image/png"};
}

HttpResponse Lobby::list_rooms(Instant now) {
    if (!list_ || now - listed_at_ >= list_kept_for) {
        const ServerStatus status = server_.status(server_.rooms.listed());
        nlohmann::ordered_json json{{"rooms", nlohmann::ordered_json::array()},
                                    {"player_rooms", server_.config.player_rooms > 0},
                                    {"password", status.takes_password},
                                    {"token", status.takes_token}};
        for (const RoomStatus& room : status.rooms)
            json["rooms"].push_back(listed_room(room, !status.takes_password && !status.takes_token));
        list_ = std::make_shared<const std::string>(json_text(json) + "\n");
        listed_at_ = now;
    }
    return {.content_type = "application/json", .shared_body = list_};
}

HttpResponse Lobby::name_room(std::string_view body, const Address& sender, Instant now) try {
    if (server_.config.player_rooms == 0)
        return error_response(403, "this server does not let players open rooms");
    if (server_.phase != ServerPhase::ready)
        return error_response(503, "the server is starting or shutting down");
    const std::string name = wished_room_name(body);
    if (const std::optional<DisconnectReason> objection = server_.player_rooms.objection_to(sender, now))
        return error_response(objection->code == DisconnectCode::full ? 503 : 429, describe(*objection));
    return json_response(200, json_text({{"name", name}}));
} catch (const InputError& error) {
    return error_response(400, error.what());
}

}  // namespace rubble
