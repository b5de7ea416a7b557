#include "server/replication/attribute_feed.h"

#include <algorithm>

namespace rubble {
namespace {

std::optional<int> team_among(const std::map<std::string, int>& teams, const std::string& name) {
    const auto found = teams.find(name);
    return found == teams.end() ? std::nullopt : std::optional(found->second);
}

}  // namespace

AttributeState::AttributeState(const View& view) : table(view.attributes) {
    if (table.size() == 0) return;
    for (const CharacterView& character : view.characters) teams.emplace(character.name, character.team);
}

bool AttributeDelta::Readers::include(const Reader& reader) const {
    if (visibility == Visibility::all) return true;
    if (visibility == Visibility::server || !reader.team) return false;
    return reader.name == owner || (visibility == Visibility::team && team != 0 && reader.team == team);
}

AttributeDelta::AttributeDelta(const AttributeState& before, const AttributeState& now) {
    const auto readers_in = [](const AttributeState& state, const AttributeChange& change) {
        const AttributeSet* set = state.table.find(change.target);
        if (set == nullptr || !set->values.contains(change.key)) return Readers();
        return Readers{set->values.at(change.key).visibility, set->owner,
                       team_among(state.teams, set->owner).value_or(0)};
    };
    const auto add = [&](AttributeChange change, bool is_new) {
        Transition transition{{}, is_new, readers_in(before, change), readers_in(now, change)};
        transition.change = std::move(change);
        if (transition.before.visibility != Visibility::server ||
            transition.now.visibility != Visibility::server)
            transitions_.push_back(std::move(transition));
    };
    for (AttributeChange& change : now.table.changes_since(before.table)) add(std::move(change), true);
    if (before.teams != now.teams) {
        for (const auto& [target, set] : now.table.sets()) {
            const AttributeSet* old = before.table.find(target);
            if (old == nullptr || old->owner != set->owner) continue;
            for (const auto& [key, attribute] : set->values) {
                const bool is_held = old->values.contains(key) && old->values.at(key) == attribute;
                if (is_held && attribute.visibility != Visibility::all)
                    add({target, set->owner, key, attribute}, false);
            }
        }
    }
    if (transitions_.empty()) return;
    teams_before_ = before.teams;
    teams_now_ = now.teams;
}

template <typename Visit>
void AttributeDelta::for_each_told(const std::string& name, Visit visit) const {
    const Reader was{name, team_among(teams_before_, name)};
    const Reader is{name, team_among(teams_now_, name)};
    for (const Transition& transition : transitions_) {
        const bool held = transition.before.include(was);
        if (transition.now.include(is)) {
            visit(transition, transition.is_new || !held ? Told::value : Told::nothing);
        } else {
            visit(transition, held ? Told::removal : Told::nothing);
        }
    }
}

std::vector<AttributeChange> AttributeDelta::changes_for(const std::string& name) const {
    std::vector<AttributeChange> changes;
    for_each_told(name, [&](const Transition& transition, Told told) {
        if (told == Told::value) changes.push_back(transition.change);
        if (told == Told::removal) changes.push_back({transition.change.target, "", transition.change.key});
    });
    // What goes makes room for what comes.
    std::ranges::stable_partition(changes, [](const AttributeChange& change) { return !change.attribute; });
    return changes;
}

bool AttributeDelta::is_public_for(const std::string& name) const {
    bool is_public = true;
    for_each_told(name, [&](const Transition& transition, Told told) {
        const Told went = transition.before.visibility == Visibility::all ? Told::removal : Told::nothing;
        is_public = is_public && told == (transition.now.visibility == Visibility::all ? Told::value : went);
    });
    return is_public;
}

std::vector<AttributeChange> visible_attributes(const AttributeState& state, const std::string& name) {
    return AttributeDelta({}, state).changes_for(name);
}

}  // namespace rubble
