#include "server/host/rooms/room_status.h"

#include <algorithm>
#include <functional>

namespace rubble {

Scoreboard scoreboard_of(const View& view) {
    Scoreboard board{.values = view.values};
    for (const CharacterView& character : view.characters) {
        Standing& standing = board.standings.emplace_back(
            Standing{character.name, character.team, character.score, character.deaths});
        const AttributeSet* attributes = view.attributes.find(character.name);
        if (attributes == nullptr) continue;
        for (const auto& [key, attribute] : attributes->values) {
            if (attribute.visibility == Visibility::all) standing.attributes.emplace(key, attribute.value);
        }
    }
    std::ranges::stable_sort(board.standings, std::greater(), &Standing::score);
    return board;
}

}  // namespace rubble
