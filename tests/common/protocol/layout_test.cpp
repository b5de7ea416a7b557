#include <gmock/gmock.h>

#include "common/net/connection.h"
#include "common/protocol/snapshot.h"
#include "common/protocol/view_codec.h"
#include "tests/support/restless_view.h"

namespace rubble {
namespace {

/// A whole group of each kind, with each field at one end of its range or the other.
View extreme_view(Random& random) {
    View view;
    for_each_kind([&](const auto& kind) {
        for (std::uint32_t number = 0; number < kind.group_span; ++number) {
            auto& entity = (view.*kind.list).emplace_back();
            set_number(entity, number);
            for (const auto& field : kind.fields)
                field.set(entity, random.chance(0.5) ? field.range.least : field.range.most);
        }
    });
    return view;
}

View plainly_read_back(const View& view, const Layout& layout) {
    flat::Builder builder;
    const Bytes bytes = flat::finish(builder, write_view(builder, view, layout));
    return read_unchecked_view(flat::verified<fb::View>(bytes, "a view"), layout);
}

TEST(Layout, EveryGroupFitsADatagramWhateverItsValues) {
    Random random(1);
    const GroupCodec codec(codec_setup());
    for (int round = 0; round < 20; ++round) {
        const auto before = split_into_groups(extreme_view(random));
        for (const auto& [key, bodies] : split_into_groups(extreme_view(random))) {
            const std::vector<Sample> baselines{{1, std::make_shared<View>(before.at(key))}};
            for (const Encoding encoding : {Encoding::plain, Encoding::packed}) {
                const Bytes bytes =
                    encode_group(codec, encoding, key, {2, std::make_shared<View>(bodies)}, baselines);
                EXPECT_LE(snapshot_header_bytes + added_bytes({.encoding = encoding}, {key, {1}, bytes}),
                          max_unreliable_bytes)
                    << "kind " << static_cast<int>(key.kind) << ", encoding " << static_cast<int>(encoding);
            }
        }
    }
}

TEST(Layout, AViewReadsBackWholeInTodaysAndRestrictedInASmallerOne) {
    Random random(2);
    View view = extreme_view(random);
    for (CharacterView& character : view.characters) character.name = std::to_string(character.slot);
    const Layout smaller(Layout::v1().tables());
    EXPECT_TRUE(plainly_read_back(view, smaller) == smaller.restrict(view));
    EXPECT_TRUE(smaller.restrict(view).pieces.empty());
    view.attributes.apply({"0", "0", "ammo", Attribute{3.0, Visibility::owner}});
    EXPECT_TRUE(plainly_read_back(view, Layout::current()) == view);
}

TEST(Layout, AFieldIsKnownByItsNameAndUnitAndNotByItsPlace) {
    const Layout layout(
        {{KindNumber::props, "props", 16, {{"health"}, {"x", Unit::px}, {"y", Unit::subpixel}}}});
    const View read = plainly_read_back({.props = {{.id = 3, .pose = {7, 8}, .health = 9}}}, layout);
    EXPECT_TRUE(read.props.at(0) == (PropView{.id = 3, .pose = {0, 8}, .health = 9}));
}

TEST(Layout, IsRefusedIfAKindComesTwiceOrIsGroupedOtherwise) {
    const KindTable props{KindNumber::props, "props", 16};
    EXPECT_THROW(Layout({props, props}), InputError);
    EXPECT_THROW(Layout({{KindNumber::props, "props", 65}}), InputError);
}

}  // namespace
}  // namespace rubble
