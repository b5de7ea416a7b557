#include "server/sim/bots/bots.h"

#include <algorithm>
#include <utility>

#include <fmt/core.h>

#include "common/core/hash.h"
#include "server/sim/characters/players.h"

namespace rubble {
namespace {

/// A tick's work, in moves. Bots that think may overdraw theirs, but then put off looking for a way out of a
/// hole.
constexpr int search_work_per_tick = 1'500;
constexpr int stride_work_per_tick = 1'200;
constexpr int thought_work_per_tick = 600;
/// A long search makes way for the next after this many ticks.
constexpr int longest_turn_ticks = 8;
/// A graph that nobody has searched for this long is dropped, so that checkpoints do not carry it for ever.
constexpr Tick graph_kept_ticks = 120 * ticks_per_second;

bool has_name(const std::vector<std::string>& names, const std::string& name) {
    return std::ranges::find(names, name) != names.end();
}

/// Makes it, if the player has only just joined.
Bot& bot_of(Bots& bots, const std::string& name, std::uint64_t seed, Tick now) {
    return bots.players.try_emplace(name, Hasher().add(seed, name, now).value()).first->second;
}

template <typename Key, typename Value>
void serialize_map(Archive& archive, std::map<Key, Value>& map, const Value& blank) {
    const std::size_t count = archive.count(map.size(), max_listed_characters);
    auto next = map.begin();
    for (std::size_t i = 0; i < count; ++i) {
        Key key = archive.is_loading() ? Key() : (next++)->first;
        archive(key);
        map.try_emplace(key, blank).first->second.serialize(archive);
    }
}

/// Visits the characters from the first whose id is `first` or more, and round again, until `visit` gives
/// false.
template <typename Visit>
void visit_in_turn(std::vector<Character>& characters, EntityId first, Visit visit) {
    const std::size_t start =
        std::ranges::lower_bound(characters, first, {}, &Character::id) - characters.begin();
    for (std::size_t i = 0; i < characters.size(); ++i) {
        if (!visit(characters[(start + i) % characters.size()])) return;
    }
}

bool is_free_to_move(const Character& character) {
    return character.alive && !character.state.frozen && !character.state.mounted;
}

std::vector<RouteEnd> walk(const BotsContext& context, const MappedSurroundings& surroundings) {
    Bots& bots = context.bots;
    WorkBudget budget{stride_work_per_tick};
    std::vector<RouteEnd> arrivals;
    visit_in_turn(context.match.characters, bots.first_walker, [&](Character& character) {
        if (!character.alive) character.destination.reset();
        if (!character.destination || !is_free_to_move(character)) return true;
        Walker& walker = bots.walkers[character.id];
        if (!budget.is_spent()) bots.first_walker = character.id + 1;
        const Walker::Status status = walker.step(to_vec(*character.destination), character.state,
                                                  surroundings, bots.graph, context.match.tick, budget);
        const Input stride = walker.input();
        character.input.move = stride.move;
        character.input.jump = stride.jump;
        character.input.climb = stride.climb;
        if (status == Walker::Status::under_way) return true;
        arrivals.push_back({character.id, status == Walker::Status::arrived});
        character.destination.reset();
        bots.walkers.erase(character.id);
        return true;
    });
    std::ranges::sort(arrivals, {}, &RouteEnd::character);
    return arrivals;
}

void search_in_turn(const BotsContext& context, const MappedSurroundings& surroundings) {
    Bots& bots = context.bots;
    const Tick now = context.match.tick;
    WorkBudget budget{search_work_per_tick};
    const auto serve = [&](auto& travellers, const auto& key, const Character& character) {
        const auto found = travellers.find(key);
        if (found == travellers.end() || !found->second.wants_search()) return;
        found->second.search(character.state, surroundings, bots.graph, now, budget);
        bots.last_searched_at = now;
        if (bots.first_searcher != character.id) bots.turn_ticks = 0;
        const bool keeps_turn = found->second.wants_search() && ++bots.turn_ticks < longest_turn_ticks;
        bots.first_searcher = keeps_turn ? character.id : character.id + 1;
        if (!keeps_turn) bots.turn_ticks = 0;
    };
    visit_in_turn(context.match.characters, bots.first_searcher, [&](const Character& character) {
        if (!is_free_to_move(character)) return true;
        if (character.destination) serve(bots.walkers, character.id, character);
        if (character.is_controlled()) serve(bots.players, character.name, character);
        return !budget.is_spent();
    });
}

}  // namespace

std::optional<std::string> add_bot(const BotsContext& context, const std::string& wanted_name) {
    Bots& bots = context.bots;
    const std::vector<Player>& players = context.match.players;
    if (players.size() + bots.joining.size() >= max_characters + bots.leaving.size()) return std::nullopt;
    const auto is_taken = [&](const std::string& name) {
        return has_name(bots.joining, name) ||
               (find_by_name(players, name) != nullptr && !has_name(bots.leaving, name));
    };
    std::string name = wanted_name;
    for (int number = 1; wanted_name.empty() && (name.empty() || is_taken(name)); ++number)
        name = fmt::format("bot {}", number);
    if (is_taken(name)) return std::nullopt;
    return bots.joining.emplace_back(std::move(name));
}

bool remove_bot(const BotsContext& context, const std::string& name) {
    Bots& bots = context.bots;
    if (std::erase(bots.joining, name) > 0) return true;
    const Player* player = find_by_name(context.match.players, name);
    if (player == nullptr || !player->is_bot || has_name(bots.leaving, name)) return false;
    bots.leaving.push_back(name);
    return true;
}

std::optional<std::string> bot_in_the_way(std::span<const Player> players, const Join& joining) {
    if (joining.is_bot) return std::nullopt;
    if (const Player* namesake = find_by_name(players, joining.player))
        return namesake->is_bot ? std::optional(namesake->name) : std::nullopt;
    if (players.size() < max_characters) return std::nullopt;
    const auto newest =
        std::find_if(players.rbegin(), players.rend(), [](const Player& player) { return player.is_bot; });
    return newest != players.rend() ? std::optional(newest->name) : std::nullopt;
}

std::vector<Command> play_bots(const BotsContext& context, std::uint64_t seed,
                               const std::function<View()>& look) {
    Bots& bots = context.bots;
    const CharacterContext& match = context.match;
    const auto is_a_bot = [&](const std::string& name) {
        const Player* player = find_by_name(match.players, name);
        return player != nullptr && player->is_bot;
    };
    std::erase_if(bots.players, [&](const auto& entry) { return !is_a_bot(entry.first); });

    std::vector<Command> commands;
    std::optional<View> view;
    std::optional<MappedSurroundings> surroundings;
    WorkBudget budget{thought_work_per_tick};
    for (const Player& player : match.players) {
        if (!player.is_bot) continue;
        Bot& bot = bot_of(bots, player.name, seed, match.tick);
        if (!bot.thinks_at(match.tick)) continue;
        if (!view) {
            view = look();
            surroundings.emplace(match.surroundings());
        }
        const Input input =
            bot.play({match.world, match.settings, *view, *surroundings, bots.graph, budget}, player.slot);
        commands.emplace_back(SetInput{player.name, input});
    }
    for (PlayerCommand& answer : std::exchange(bots.answers, {})) commands.emplace_back(std::move(answer));
    for (std::string& name : std::exchange(bots.leaving, {})) {
        if (is_a_bot(name)) commands.emplace_back(Leave{std::move(name)});
    }
    for (std::string& name : std::exchange(bots.joining, {}))
        commands.emplace_back(Join{.player = std::move(name), .is_bot = true});
    return commands;
}

void answer_menus(const BotsContext& context, std::uint64_t seed) {
    for (const Event& event : context.match.events.events) {
        if (event.type != EventType::menu) continue;
        const Player* player = find_by_name(context.match.players, event.player);
        if (player == nullptr || !player->is_bot) continue;
        Bot& bot = bot_of(context.bots, player->name, seed, context.match.tick);
        if (std::optional<BotCommand> answer = bot.answer(event, player->name))
            context.bots.answers.push_back({player->name, std::move(answer->name), std::move(answer->args)});
    }
}

std::vector<RouteEnd> follow_routes(const BotsContext& context) {
    Bots& bots = context.bots;
    std::vector<Character>& characters = context.match.characters;
    if (context.match.tick - bots.last_searched_at == graph_kept_ticks) bots.graph = {};
    std::erase_if(bots.walkers, [&](const auto& entry) {
        const Character* character = find_component(characters, entry.first);
        return character == nullptr || !character->destination;
    });
    const auto has_order = [](const Character& character) { return character.destination.has_value(); };
    if (bots.players.empty() && std::ranges::none_of(characters, has_order)) return {};
    const MappedSurroundings surroundings(context.match.surroundings());
    std::vector<RouteEnd> arrivals = walk(context, surroundings);
    search_in_turn(context, surroundings);
    return arrivals;
}

void Bots::serialize(Archive& archive) {
    const auto name = [&](std::string& text) {
        archive(text);
        archive.require(text.size() <= max_name_bytes, "the length of a name");
    };
    serialize_map(archive, players, Bot(0));
    serialize_map(archive, walkers, Walker());
    archive.list(answers, SIZE_MAX, [&](PlayerCommand& answer) {
        name(answer.player);
        name(answer.name);
        archive(answer.args);
    });
    archive.list(leaving, max_characters, name);
    archive.list(joining, max_characters, name);
    graph.serialize(archive);
    archive(last_searched_at, first_walker, first_searcher, turn_ticks);
}

}  // namespace rubble
