#include "server/sim/characters/players.h"

#include <algorithm>
#include <bitset>

#include "common/world/fields/input_fields.h"

namespace rubble {
namespace {

Slot lowest_free_slot(const std::vector<Player>& players) {
    std::bitset<max_characters> taken;
    for (const Player& player : players) taken.set(player.slot);
    Slot slot = 0;
    while (taken[slot]) ++slot;
    return slot;
}

/// The one that is wanted, or else the smallest.
std::uint8_t team_for(const CharacterContext& context, int wanted) {
    const int teams = context.settings.match.teams;
    if (teams == 0) return 0;
    if (wanted >= 1 && wanted <= teams) return wanted;
    std::vector<int> sizes(teams);
    for (const Player& player : context.players) ++sizes[player.team - 1];
    return std::min_element(sizes.begin(), sizes.end()) - sizes.begin() + 1;
}

void spawn_own_character(const CharacterContext& context, Player& player, std::optional<Pixel> at) {
    Character* own = find_component(context.characters, player.own_character);
    if (own == nullptr) own = add_character(context);
    if (own == nullptr) return;
    own->respawns = true;
    own->state.frozen = false;
    player.own_character = own->id;
    give_control(context, player, own);
    spawn(context, *own, at);
}

}  // namespace

void join(const CharacterContext& context, const Join& joining) {
    if (joining.player.empty() || joining.player.size() > max_name_bytes) return;
    if (joining.at && !within_reach(*joining.at)) return;
    if (joining.account.size() > max_name_bytes) return;
    if (Player* present = find_by_name(context.players, joining.player)) {
        // A player from a recording without accounts gets that of whoever claims them.
        if (present->account.empty()) present->account = joining.account;
        return;
    }
    if (context.players.size() == max_characters) return;
    const Rect level = context.world.level().bounds;
    context.players.push_back(
        {.slot = lowest_free_slot(context.players),
         .name = joining.player,
         .account = joining.account,
         .team = team_for(context, joining.team),
         .place = joining.at.value_or(Pixel{level.x + level.width / 2, level.y + level.height / 2}),
         .is_bot = joining.is_bot});
    context.events.report({.type = EventType::joined, .player = joining.player});
    if (context.settings.match.spawn_players)
        spawn_own_character(context, context.players.back(), joining.at);
}

void leave(const CharacterContext& context, std::string_view name) {
    Player* player = find_by_name(context.players, name);
    if (player == nullptr) return;
    context.events.report({.type = EventType::left, .player = player->name});
    give_control(context, *player, nullptr);
    if (Character* own = find_component(context.characters, player->own_character))
        remove_character(context, *own);
    context.players.erase(context.players.begin() + (player - context.players.data()));
}

void set_input(const CharacterContext& context, std::string_view name, Input input) {
    Player* player = find_by_name(context.players, name);
    if (player == nullptr) return;
    input.carve = input.carve && within_reach(input.target);
    player->input = normalised(input);
    if (Character* character = find_component(context.characters, player->character))
        character->input = player->input;
}

void give_control(const CharacterContext& context, Player& player, Character* character) {
    if (Character* old = find_component(context.characters, std::exchange(player.character, 0))) {
        old->name.clear();
        old->slot = 0;
        old->input = idle_input(*old);
        player.place = old->state.centre;
    }
    if (character == nullptr) return;
    if (Player* other = find_by_name(context.players, character->name))
        give_control(context, *other, nullptr);
    player.character = character->id;
    character->name = player.name;
    character->slot = player.slot;
    character->team = player.team;
    character->input = player.input;
    character->destination.reset();
}

void set_team(const CharacterContext& context, Player& player, std::uint8_t team) {
    player.team = team;
    for (const EntityId id : {player.character, player.own_character}) {
        Character* character = find_component(context.characters, id);
        if (character != nullptr && (id == player.character || !character->is_controlled()))
            character->team = team;
    }
}

void reset_players(const CharacterContext& context) {
    for (Character& character : context.characters) {
        character.alive = false;
        character.respawns = character.respawns && context.settings.match.spawn_players;
    }
    sweep_characters(context);
    for (Player& player : context.players) {
        player.score = 0;
        player.deaths = 0;
        if (context.settings.match.spawn_players) spawn_own_character(context, player, {});
    }
}

CharacterView view_of(const Player& player, std::span<const Character> characters) {
    const Character* character = find_component(characters, player.character);
    CharacterView row = character != nullptr ? static_cast<const CharacterView&>(*character)
                                             : CharacterView{.slot = player.slot,
                                                             .name = player.name,
                                                             .team = player.team,
                                                             .alive = false,
                                                             .state = {.centre = player.place},
                                                             .is_bodiless = true};
    row.score = player.score;
    row.deaths = player.deaths;
    return row;
}

}  // namespace rubble
