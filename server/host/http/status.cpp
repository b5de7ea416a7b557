#include "server/host/http/status.h"

#include <algorithm>
#include <cmath>

#include <fmt/format.h>
#include <nlohmann/json.hpp>

namespace rubble {

namespace {

nlohmann::ordered_json member_json(const MemberInfo& member, const RoomStatus& room, StatusReader reader) {
    const char* state = member.loading ? "loading" : "connected";
    nlohmann::ordered_json json{{"name", member.name},
                                {"spectator", member.spectator},
                                {"state", member.connected ? state : "cut_off"},
                                {"round_trip_ms", std::lround(to_seconds(member.stats.round_trip) * 1e3)},
                                {"loss", std::round(member.stats.outgoing_loss * 1e3) / 1e3}};
    const std::vector<Standing>& standings = room.scoreboard->standings;
    const auto standing = std::ranges::find(standings, member.name, &Standing::player);
    if (!member.spectator && standing != standings.end()) {
        json["team"] = standing->team;
        json["score"] = standing->score;
    }
    if (reader == StatusReader::admin && member.peer) json["address"] = endpoint_text(*member.peer);
    return json;
}

nlohmann::ordered_json values_json(const PublishedValues& values) {
    nlohmann::ordered_json json = nlohmann::ordered_json::object();
    for (const auto& entry : values)
        std::visit([&](const auto& value) { json[entry.first] = value; }, entry.second);
    return json;
}

nlohmann::ordered_json scores_json(const Scoreboard& board) {
    nlohmann::ordered_json json = nlohmann::ordered_json::array();
    for (const Standing& standing : board.standings) {
        json.push_back({{"player", standing.player},
                        {"team", standing.team},
                        {"score", standing.score},
                        {"deaths", standing.deaths},
                        {"attributes", values_json(standing.attributes)}});
    }
    return json;
}

nlohmann::ordered_json server_summary(const ServerStatus& status, std::size_t room_count, int players) {
    constexpr std::array phases{"starting", "ready", "draining", "stopping"};
    return {{"version", RUBBLE_VERSION},          {"state", phases[static_cast<std::size_t>(status.phase)]},
            {"key", key_text(status.public_key)}, {"password", status.takes_password},
            {"token", status.takes_token},        {"players", players},
            {"room_count", room_count},           {"rooms", nlohmann::ordered_json::array()}};
}

}  // namespace

nlohmann::ordered_json room_summary(const RoomStatus& room) {
    return {{"name", room.name},
            {"level", room.level},
            {"players", room.stats.players},
            {"max_players", room.max_players}};
}

nlohmann::ordered_json room_json(const RoomStatus& room, StatusReader reader) {
    nlohmann::ordered_json json = room_summary(room);
    json.update({{"by_player", room.kind != RoomKind::regular},
                 {"spectators", room.stats.spectators},
                 {"tick", room.tick},
                 {"round", room.round.number},
                 {"matches", room.stats.matches},
                 {"rigid_bodies", room.rigid_bodies},
                 {"blocks", room.blocks},
                 {"overruns", room.ticks.overruns},
                 {"round_over", room.round.over},
                 {"winner", room.round.winner},
                 {"team_scores", room.round.team_scores},
                 {"team_names", room.team_names},
                 {"team_colors", nlohmann::ordered_json::array()},
                 {"scores", scores_json(*room.scoreboard)},
                 {"values", values_json(room.scoreboard->values)},
                 {"members", nlohmann::ordered_json::array()}});
    for (const Color color : room.team_colors)
        json["team_colors"].push_back(fmt::format("#{:02x}{:02x}{:02x}", color.red, color.green, color.blue));
    if (reader == StatusReader::admin) json["private"] = room.kind == RoomKind::player_private;
    for (const MemberInfo& member : room.members)
        json["members"].push_back(member_json(member, room, reader));
    return json;
}

nlohmann::ordered_json status_json(const ServerStatus& status, bool healthy) {
    int players = 0;
    for (const RoomStatus& room : status.rooms) players += room.stats.players;
    nlohmann::ordered_json json = server_summary(status, status.rooms.size(), players);
    for (const RoomStatus& room : status.rooms) {
        if (room.kind != RoomKind::player_private)
            json["rooms"].push_back(room_json(room, StatusReader::anyone));
    }
    json["room_count"] = json["rooms"].size();
    json["uptime_s"] = std::chrono::floor<std::chrono::seconds>(status.uptime).count();
    json["started_unix_ms"] =
        std::chrono::floor<std::chrono::milliseconds>(status.started.time_since_epoch()).count();
    json["healthy"] = healthy;
    return json;
}

std::string status_answer(const ServerStatus& status, std::size_t room_count, int players) {
    nlohmann::ordered_json json = server_summary(status, room_count, players);
    std::string fitting = json_text(json);
    for (const RoomStatus& room : status.rooms) {
        json["rooms"].push_back(room_summary(room));
        std::string longer = json_text(json);
        if (longer.size() > max_disconnect_text_bytes) break;
        fitting = std::move(longer);
    }
    return fitting;
}

std::string json_text(const nlohmann::ordered_json& json) {
    return json.dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
}

HttpResponse json_response(int status, const std::string& json) {
    return {status, json + "\n", "application/json"};
}

HttpResponse error_response(int status, std::string_view why) {
    return json_response(status, json_text({{"error", why}}));
}

}  // namespace rubble
