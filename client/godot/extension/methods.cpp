#include "methods.h"

#include <algorithm>
#include <limits>

#include "dictionaries.h"
#include "meshes.h"

namespace rubble::godot {
namespace {

constexpr std::int64_t max_area_pixels = std::int64_t{8192} * 8192;

template <typename Integer = std::int32_t>
Integer clamped(const Variant& value) {
    using Limits = std::numeric_limits<Integer>;
    return static_cast<Integer>(std::clamp<std::int64_t>(value.integer(), Limits::min(), Limits::max()));
}

/// For a larger area it is too little, and the library then says so.
std::size_t room_for(RubbleRect area) {
    return static_cast<std::size_t>(
        std::clamp<std::int64_t>(std::int64_t{area.width} * area.height, 1, max_area_pixels));
}

/// All of one of the library's lists. `leading` is what the function takes before its output.
template <typename Item, typename Function, typename... Leading>
std::vector<Item> fetch(Function function, const Handle& client, Leading... leading) {
    if (!client) return {};
    std::vector<Item> items(std::max(function(client.get(), leading..., nullptr, 0, sizeof(Item)), 0));
    if (!items.empty() && function(client.get(), leading..., items.data(), items.size(), sizeof(Item)) < 0)
        items.clear();
    return items;
}

template <typename Item, auto function>
Variant list(Handle& client, Arguments /*none*/) {
    Variant array = Variant::array(Type::dictionary);
    for (const Item& item : fetch<Item>(function, client)) array.append(dictionary_of(item));
    return array;
}

template <typename Item, auto function>
Variant single(Handle& client, Arguments /*none*/) {
    Item item{};
    return client && function(client.get(), &item, sizeof item) == 0 ? dictionary_of(item)
                                                                     : Variant::dictionary({});
}

template <auto function>
Variant meshes(Handle& client, Arguments /*none*/) {
    return meshes_of(fetch<RubbleFigure>(function, client));
}

Variant connect_to(Handle& client, Arguments arguments) {
    std::array<std::string, 9> texts;
    std::ranges::transform(arguments.first(texts.size()), texts.begin(), &Variant::text);
    const auto& [address, name, room, password, token, server_key, link, identity, identity_folder] = texts;
    const RubbleOptions options{.address = address.c_str(),
                                .name = name.c_str(),
                                .room = room.c_str(),
                                .password = password.c_str(),
                                .token = token.c_str(),
                                .server_key = server_key.empty() ? nullptr : server_key.c_str(),
                                .link = link.c_str(),
                                .spectate = arguments[9].boolean(),
                                .team = clamped(arguments[10]),
                                .timeout_s = static_cast<float>(arguments[11].real()),
                                .identity = identity.c_str(),
                                .identity_folder = identity_folder.c_str()};
    client.reset(rubble_connect(&options, sizeof options));
    return client != nullptr;
}

Variant open_bytes(Handle& client, Arguments arguments) {
    const std::span<const std::uint8_t> bytes = arguments[0].bytes();
    const std::uint8_t none = 0;
    client.reset(rubble_open_recording_bytes(bytes.empty() ? &none : bytes.data(), bytes.size()));
    return client != nullptr;
}

Variant set_input(Handle& client, Arguments arguments) {
    const RubbleInput input{.move = clamped(arguments[0]),
                            .jump = arguments[1].boolean(),
                            .fire = arguments[2].boolean(),
                            .carve = arguments[3].boolean(),
                            .weapon = clamped(arguments[4]),
                            .aim_degrees = static_cast<float>(arguments[5].real()),
                            .target = arguments[6].point(),
                            .climb = clamped(arguments[7])};
    return rubble_set_input(client.get(), &input, sizeof input) == 0;
}

Variant image_of(const RubbleColor* pixels, std::int32_t width, std::int32_t height, bool animated) {
    const std::span bytes(reinterpret_cast<const std::uint8_t*>(pixels), sizeof *pixels * width * height);
    return Variant::dictionary(
        {{"width", width}, {"height", height}, {"pixels", bytes}, {"animated", animated}});
}

Variant get_picture(Handle& client, Arguments arguments) {
    RubblePicture picture{};
    if (rubble_get_picture(client.get(), clamped(arguments[0]), &picture, sizeof picture) < 0)
        return Variant::dictionary({});
    return image_of(picture.pixels, picture.width, picture.height, false);
}

Variant paint(Handle& client, Arguments arguments) {
    const RubbleRect area = arguments[1].rect();
    std::vector<RubbleColor> pixels(room_for(area));
    const std::int32_t animated =
        rubble_paint(client.get(), clamped<std::uint32_t>(arguments[0]), &area, pixels.data(), pixels.size());
    if (animated < 0) return Variant::dictionary({});
    return image_of(pixels.data(), area.width, area.height, animated != 0);
}

Variant read_ground(Handle& client, Arguments arguments) {
    const RubbleRect area = arguments[0].rect();
    std::vector<std::uint8_t> bits(room_for(area));
    const bool is_read = rubble_read_ground(client.get(), &area, bits.data(), bits.size()) == 0;
    return std::span<const std::uint8_t>(bits.data(), is_read ? area.width * area.height : 0);
}

Variant get_changes(Handle& client, Arguments /*none*/) {
    Variant array = Variant::array(Type::rect2i);
    for (const RubbleRect rect : fetch<RubbleRect>(rubble_get_changes, client)) array.append(rect);
    return array;
}

Variant get_team_scores(Handle& client, Arguments /*none*/) {
    const auto scores = fetch<std::int32_t>(rubble_get_team_scores, client);
    return std::span(scores);
}

Variant get_layer_meshes(Handle& client, Arguments arguments) {
    const RubbleRect area = arguments[1].rect();
    return meshes_of(fetch<RubbleFigure>(rubble_get_layer_figures, client, clamped(arguments[0]), &area));
}

Variant get_body_meshes(Handle& client, Arguments arguments) {
    return meshes_of(
        fetch<RubbleFigure>(rubble_get_body_figures, client, clamped<std::uint32_t>(arguments[0])));
}

Variant get_state_json(Handle& client, Arguments /*none*/) {
    const char* const json = rubble_state_json(client.get());
    return json != nullptr ? json : "";
}

Variant close(Handle& client, Arguments /*none*/) {
    client.reset();
    return {};
}

Variant poll(Handle& client, Arguments /*none*/) {
    return rubble_poll(client.get());
}

Variant set_focus(Handle& client, Arguments arguments) {
    const RubblePoint centre = arguments[0].point();
    return rubble_set_focus(client.get(), centre.x, centre.y) == 0;
}

Variant send(Handle& client, Arguments arguments) {
    return rubble_send(client.get(), arguments[0].text().c_str(), arguments[1].text().c_str()) == 0;
}

Variant set_speed(Handle& client, Arguments arguments) {
    return rubble_set_speed(client.get(), arguments[0].real()) == 0;
}

Variant seek(Handle& client, Arguments arguments) {
    return rubble_seek(client.get(), clamped<std::uint32_t>(arguments[0])) == 0;
}

Variant get_last_error(Handle& /*client*/, Arguments /*none*/) {
    return rubble_last_error();
}

}  // namespace

// Those that begin with an underscore are for rubble_client.gd alone.
const std::vector<Method>& methods() {
    using enum Type;
    static const std::vector<Method> all{
        {"_connect_to",
         {{"address", string},
          {"player", string},
          {"room", string},
          {"password", string},
          {"token", string},
          {"server_key", string},
          {"link", string},
          {"identity", string},
          {"identity_folder", string},
          {"spectate", boolean},
          {"team", integer},
          {"timeout_s", real}},
         boolean,
         connect_to},
        {"_open_bytes", {{"contents", bytes}}, boolean, open_bytes},
        {"_close", {}, nil, close},
        {"_poll", {}, integer, poll},
        {"_set_input",
         {{"move", integer},
          {"jump", boolean},
          {"fire", boolean},
          {"carve", boolean},
          {"weapon", integer},
          {"aim_degrees", real},
          {"target", vector2},
          {"climb", integer}},
         boolean,
         set_input},
        {"_set_focus", {{"centre", vector2}}, boolean, set_focus},
        {"_send", {{"command", string}, {"json", string}}, boolean, send},
        {"_seek", {{"tick", integer}}, boolean, seek},
        {"set_speed", {{"speed", real}}, boolean, set_speed},
        {"get_last_error", {}, string, get_last_error},
        {"get_status", {}, dictionary, single<RubbleStatus, rubble_get_status>},
        {"get_match", {}, dictionary, single<RubbleMatch, rubble_get_match>},
        {"get_team_scores", {}, integers, get_team_scores},
        {"get_players", {}, array, list<RubblePlayer, rubble_get_players>},
        {"get_characters", {}, array, list<RubbleCharacter, rubble_get_characters>},
        {"get_bodies", {}, array, list<RubbleBody, rubble_get_bodies>},
        {"get_joints", {}, array, list<RubbleJoint, rubble_get_joints>},
        {"get_zones", {}, array, list<RubbleZone, rubble_get_zones>},
        {"get_added_zones", {}, array, list<RubbleAddedZone, rubble_get_added_zones>},
        {"get_projectiles", {}, array, list<RubbleProjectile, rubble_get_projectiles>},
        {"get_weapons", {}, array, list<RubbleWeapon, rubble_get_weapons>},
        {"get_events", {}, array, list<RubbleEvent, rubble_get_events>},
        {"get_values", {}, array, list<RubbleValue, rubble_get_values>},
        {"get_attributes", {}, array, list<RubbleValue, rubble_get_attributes>},
        {"get_layers", {}, array, list<RubbleLayer, rubble_get_layers>},
        {"get_changes", {}, array, get_changes, rect2i},
        {"get_state_json", {}, string, get_state_json},
        {"get_picture", {{"index", integer}}, dictionary, get_picture},
        {"paint", {{"id", integer}, {"area", rect2i}}, dictionary, paint},
        {"read_ground", {{"area", rect2i}}, bytes, read_ground},
        {"get_layer_meshes", {{"layer", integer}, {"area", rect2i}}, array, get_layer_meshes},
        {"get_body_meshes", {{"id", integer}}, array, get_body_meshes},
        {"get_debris_meshes", {}, array, meshes<rubble_get_debris>},
        {"get_sprite_meshes", {}, array, meshes<rubble_get_sprites>},
    };
    return all;
}

}  // namespace rubble::godot
