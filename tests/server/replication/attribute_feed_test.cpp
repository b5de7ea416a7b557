#include "server/replication/attribute_feed.h"

#include <gmock/gmock.h>

#include "common/core/random.h"

namespace rubble {
namespace {

const std::vector<std::string> reader_names{"ann", "bob", "cy", "di", "watcher"};

/// What the audiences say, with no thought for changes.
AttributeTable rightly_seen(const View& view, const std::string& name) {
    const auto team_of = [&](const std::string& player) {
        const auto found = std::ranges::find(view.characters, player, &CharacterView::name);
        return found == view.characters.end() ? -1 : found->team;
    };
    AttributeTable seen;
    for (const AttributeChange& change : view.attributes.changes_since({})) {
        const Visibility visibility = change.attribute->visibility;
        const bool owns = change.owner == name && team_of(name) >= 0;
        const bool shares_team = team_of(name) > 0 && team_of(name) == team_of(change.owner);
        if (visibility == Visibility::all || (visibility == Visibility::owner && owns) ||
            (visibility == Visibility::team && (owns || shares_team))) {
            seen.apply(change);
        }
    }
    return seen;
}

void stir_attributes(View& view, Random& random) {
    const std::string& player = reader_names[random.integer(0, 3)];
    if (random.chance(0.2)) {
        std::erase_if(view.characters,
                      [&](const CharacterView& character) { return character.name == player; });
        if (random.chance(0.8))
            view.characters.push_back(
                {.name = player, .team = static_cast<std::uint8_t>(random.integer(0, 2))});
        return;
    }
    AttributeChange change{random.chance(0.5) ? Target(player) : Target(EntityId{7}), player,
                           std::to_string(random.integer(0, 3))};
    if (random.chance(0.8))
        change.attribute =
            Attribute{random.integer(0, 2) * 1.0, static_cast<Visibility>(random.integer(0, 3))};
    view.attributes.apply(change);
}

TEST(AttributeDelta, KeepsEachClientAtJustWhatItMaySeeThroughChangesOfValueAudienceOwnerAndTeam) {
    Random random(1);
    View view;
    std::map<std::string, AttributeTable> held;
    for (int turn = 0; turn < 600; ++turn) {
        const AttributeState before(view);
        for (int i = random.integer(1, 3); i > 0; --i) stir_attributes(view, random);
        const AttributeDelta news(before, AttributeState(view));
        for (const std::string& name : reader_names) {
            const std::vector<AttributeChange> changes = news.changes_for(name);
            for (const AttributeChange& change : changes) held[name].apply(change);
            ASSERT_TRUE(held[name] == rightly_seen(view, name)) << name << " at turn " << turn;
            ASSERT_EQ(news.is_public_for(name), changes == news.changes_for("watcher"))
                << name << " at turn " << turn;
        }
    }
}

TEST(AttributeDelta, HoldsOnlyWhatChangedAmong128PlayersWith32Each) {
    View view;
    for (int player = 0; player < 128; ++player) {
        const std::string name = std::to_string(player);
        view.characters.push_back({.name = name});
        for (int key = 0; key < 32; ++key)
            view.attributes.apply({name, name, std::to_string(key), Attribute{1.0, Visibility::owner}});
    }
    const AttributeState before(view);
    EXPECT_EQ(visible_attributes(before, "5").size(), 32U);
    view.attributes.apply({"5", "5", "9", Attribute{2.0, Visibility::owner}});
    const AttributeDelta news(before, AttributeState(view));
    EXPECT_EQ(news.changes_for("5").size(), 1U);
    EXPECT_THAT(news.changes_for("6"), testing::IsEmpty());
}

}  // namespace
}  // namespace rubble
