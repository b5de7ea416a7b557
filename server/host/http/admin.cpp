#include "server/host/http/admin.h"

#include <algorithm>
#include <cerrno>
#include <system_error>

#include <nlohmann/json.hpp>

#include "common/core/error.h"
#include "common/core/text.h"
#include "common/world/arguments.h"
#include "server/host/http/status.h"

namespace rubble {

namespace {

using AdminJson = nlohmann::ordered_json;

struct AdminFailure : std::runtime_error {
    AdminFailure(int code, const std::string& why) : std::runtime_error(why), status(code) {}
    int status;
};

struct AdminCall {
    SharedState& server;
    /// The part of the path that stands for "*".
    std::string subject;
    AdminJson body;

    std::optional<std::string> find(const char* key) const {
        if (!body.contains(key)) return std::nullopt;
        return body[key].get<std::string>();
    }

    std::string need(const char* key) const {
        if (!body.contains(key)) throw InputError("the body needs \"{}\"", key);
        return *find(key);
    }

    std::shared_ptr<HostedRoom> room() const {
        std::shared_ptr<HostedRoom> found = server.rooms.find(subject);
        if (!found) throw AdminFailure(404, "there is no room named " + printable(subject));
        return found;
    }

    DisconnectReason reason(DisconnectCode code) const { return {code, find("reason").value_or("")}; }
};

Address requested_address(const std::string& text) {
    const std::optional<Address> address = parse_address(text);
    if (!address) throw InputError("\"{}\" is no IPv4 or IPv6 address", printable(text));
    return *address;
}

AdminJson list_rooms(const AdminCall& call) {
    AdminJson rooms = AdminJson::array();
    for (const RoomStatus& room : call.server.status(call.server.rooms.all()).rooms)
        rooms.push_back(room_json(room, StatusReader::admin));
    return {{"rooms", rooms}};
}

AdminJson get_room(const AdminCall& call) {
    return room_json(call.room()->status(), StatusReader::admin);
}

AdminJson create_room(const AdminCall& call) {
    const std::string name = call.need("name");
    check_room_name(name);
    if (call.server.phase != ServerPhase::ready)
        throw AdminFailure(503, "the server is starting or shutting down");
    if (call.server.rooms.find(name)) throw AdminFailure(409, "there is a room named " + name + " already");
    const std::optional<std::string> level = call.find("level");
    const auto room = call.server.rooms.open(
        name, level ? call.server.levels.load(*level) : call.server.config.default_scenario,
        level.value_or(""));
    return room_json(room->status(), StatusReader::admin);
}

AdminJson close_room(const AdminCall& call) {
    call.room()->stop(call.reason(DisconnectCode::match_ended));
    return AdminJson::object();
}

AdminJson change_room_level(const AdminCall& call) {
    const std::shared_ptr<HostedRoom> room = call.room();
    RoomDirectory::change_level(*room, call.server.levels.load(call.need("level")), call.need("level"));
    return room_json(room->status(), StatusReader::admin);
}

AdminJson restart_round(const AdminCall& call) {
    call.room()->modify([](Room& room) { room.submit(Restart{}); });
    return AdminJson::object();
}

AdminJson signal_room(const AdminCall& call) {
    const std::string name = call.need("name");
    check_command_name(name);
    const bool has_args = call.body.contains("args") && !call.body["args"].is_null();
    const Signal signal{name, canonical_arguments(has_args ? call.body["args"].dump() : "")};
    call.room()->modify([&](Room& room) {
        if (!room.submit(signal))
            throw AdminFailure(503, "the room has ended, or has too many commands waiting");
    });
    return AdminJson::object();
}

void save_changed_bans(const AdminCall& call) try {
    call.server.save_bans();
} catch (const InputError& error) {
    const std::string why = fmt::format("the change holds, but not over a restart: {}", error.what());
    log_line(LogLevel::error, why);
    throw AdminFailure(503, why);
}

AdminJson remove_player(const AdminCall& call, DisconnectCode code) {
    const std::string name = call.need("player");
    call.room()->modify([&](Room& room) {
        const std::vector<MemberInfo> members = room.members();
        const auto member = std::ranges::find(members, name, &MemberInfo::name);
        if (member == members.end()) throw AdminFailure(404, "nobody here is named " + printable(name));
        if (code == DisconnectCode::banned) {
            if (!member->peer)
                throw AdminFailure(409, "that player has not connected, so there is no address to ban");
            call.server.bans.add(member->peer->address, name);
        }
        room.kick(name, call.reason(code));
    });
    if (code == DisconnectCode::banned) save_changed_bans(call);
    return AdminJson::object();
}

AdminJson list_bans(const AdminCall& call) {
    return bans_json(call.server.bans.entries());
}

AdminJson ban_address(const AdminCall& call) {
    const Address banned = subnet_of(requested_address(call.need("address")));
    call.server.bans.add(banned, "");
    for (const auto& hosted : call.server.rooms.all()) {
        hosted->modify([&](Room& room) {
            for (const MemberInfo& member : room.members()) {
                if (member.peer && subnet_of(member.peer->address) == banned)
                    room.kick(member.name, call.reason(DisconnectCode::banned));
            }
        });
    }
    save_changed_bans(call);
    return AdminJson::object();
}

AdminJson lift_ban(const AdminCall& call) {
    if (!call.server.bans.remove(requested_address(call.subject)))
        throw AdminFailure(404, "that address is not banned");
    save_changed_bans(call);
    return AdminJson::object();
}

struct AdminRoute {
    std::string_view method;
    std::string_view path;
    std::array<std::string_view, 2> keys;
    AdminJson (*carry_out)(const AdminCall& call);
    int status = 200;
};

constexpr std::array<AdminRoute, 12> admin_routes{{
    {"GET", "rooms", {}, list_rooms},
    {"POST", "rooms", {"name", "level"}, create_room, 201},
    {"GET", "rooms/*", {}, get_room},
    {"DELETE", "rooms/*", {"reason"}, close_room},
    {"POST", "rooms/*/level", {"level"}, change_room_level},
    {"POST", "rooms/*/restart", {}, restart_round},
    {"POST", "rooms/*/signal", {"name", "args"}, signal_room},
    {"POST",
     "rooms/*/kick",
     {"player", "reason"},
     [](const AdminCall& call) { return remove_player(call, DisconnectCode::kicked); }},
    {"POST",
     "rooms/*/ban",
     {"player", "reason"},
     [](const AdminCall& call) { return remove_player(call, DisconnectCode::banned); }},
    {"GET", "bans", {}, list_bans},
    {"POST", "bans", {"address", "reason"}, ban_address, 201},
    {"DELETE", "bans/*", {}, lift_ban},
}};

/// An object with the route's keys, or no body at all. Each value but `args` is a text.
AdminJson parse_admin_body(std::string_view text, const AdminRoute& route) {
    if (text.empty()) return AdminJson::object();
    const auto refuse_nesting = [](int depth, AdminJson::parse_event_t, AdminJson&) {
        if (depth > 2 * max_arguments_depth) throw InputError("the body is nested too deep");
        return true;
    };
    AdminJson body = AdminJson::parse(text, refuse_nesting, false);
    if (!body.is_object()) throw InputError("the body must be a JSON object");
    for (const auto& [key, value] : body.items()) {
        if (key.empty() || std::ranges::count(route.keys, key) == 0)
            throw InputError("this call takes no \"{}\"", printable(key));
        if (key != "args" && !value.is_string()) throw InputError("\"{}\" must be a string", key);
    }
    return body;
}

AdminReply route_admin_call(SharedState& server, std::string_view method, std::string_view path,
                            std::string_view body) {
    std::string pattern(path);
    std::string subject;
    if (const std::size_t slash = path.find('/'); slash != std::string_view::npos) {
        subject = path.substr(slash + 1, path.find('/', slash + 1) - slash - 1);
        if (!subject.empty()) pattern.replace(slash + 1, subject.size(), "*");
    }
    for (const AdminRoute& route : admin_routes) {
        if (route.path != pattern || route.method != method) continue;
        const AdminJson result = route.carry_out({server, subject, parse_admin_body(body, route)});
        if (method != "GET") log_line(LogLevel::info, fmt::format("admin: {} {} {}", method, path, body));
        return {route.status, json_text(result)};
    }
    const bool known_path = std::ranges::count(admin_routes, pattern, &AdminRoute::path) > 0;
    throw AdminFailure(known_path ? 405 : 404, "there is no such call");
}

/// Whether a file could not be used for a reason that is the machine's and not the caller's. An error about a
/// file ends with the system's words for its cause.
bool blames_the_machine(std::string_view error) {
    return std::ranges::any_of(
        std::array{EMFILE, ENFILE, ENOMEM, ENOSPC, EDQUOT, EROFS, EIO},
        [&](int cause) { return error.ends_with(std::generic_category().message(cause)); });
}

}  // namespace

AdminReply call_admin(SharedState& server, std::string_view method, std::string_view path,
                      std::string_view body) {
    try {
        return route_admin_call(server, method, path, body);
    } catch (const AdminFailure& failure) {
        return {failure.status, json_text({{"error", failure.what()}})};
    } catch (const InputError& error) {
        return {blames_the_machine(error.what()) ? 503 : 400, json_text({{"error", error.what()}})};
    }
}

}  // namespace rubble
