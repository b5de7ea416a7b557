#include <gmock/gmock.h>

#include "common/protocol/flat.h"
#include "common/recording/playback.h"
#include "schema/recording_generated.h"
#include "tests/common/recording/made_up_match.h"

namespace rubble {
namespace {

/// Records views that are given one by one.
class Tape {
public:
    explicit Tape(Tables tables = {}) : encoder_(std::move(tables)) {
        view.seesaws.resize(1);
        view.characters = {{.name = "ann"}};
        append({header_section({7, 8, "a test"}, setup_)});
    }

    void add(std::span<const Edit> edits = {}) {
        for (const Edit& edit : edits) world.apply(edit);
        append(encoder_.add({view, world, {}, {}, edits, {}}));
        ++view.tick;
    }

    std::string finish() {
        append(encoder_.finish());
        return folder_.write("a.rubble", bytes_);
    }

private:
    void append(const std::vector<Section>& sections) {
        for (const Section& section : sections) bytes_ += text_of(seal_section(section, bytes_.size()));
    }

    TemporaryFolder folder_;
    MatchSetup setup_ = sample_setup();
    RecordingEncoder encoder_;
    std::string bytes_;

public:
    World world{setup_.level, setup_.settings.terrain.speck_size};
    View view;
};

TEST(RecordingFormat, AttributesAreStoredAsChangesAndAreRightAfterAnySeek) {
    const auto record = [](Tape& tape, Tick ticks) {
        Random random(1);
        std::vector<AttributeTable> tables;
        const auto change = [&](bool may_remove) {
            const auto id = static_cast<EntityId>(random.integer(1, 40));
            std::optional<Attribute> value = Attribute{random.real(0, 1), Visibility::team};
            if (may_remove && random.chance(0.3)) value.reset();
            tape.view.attributes.apply({id, "ann", "key" + std::to_string(random.integer(1, 30)), value});
        };
        for (int count = 0; count < 2000; ++count) change(false);
        for (Tick tick = 0; tick < ticks; ++tick) {
            change(true);
            tables.push_back(tape.view.attributes);
            tape.add();
        }
        return tables;
    };
    Tape tape;
    const std::vector<AttributeTable> tables = record(tape, 400);
    const std::string path = tape.finish();
    Playback playback(path);
    for (const Tick tick : {399, 0, 301, 299, 300, 51}) {
        playback.seek(tick);
        EXPECT_TRUE(playback.view().attributes == tables[tick]) << tick;
    }
    const RecordingFile file(path);
    const Segment key = file.key_segment_for(0);
    const Segment fifty_ticks = *file.segment_after(key);
    EXPECT_LT(file.sections().content(fifty_ticks.views).size(),
              file.sections().content(key.views).size() / 2);
}

TEST(RecordingFormat, ShapesThatCameInMidMatchAreThereAfterASeekAcrossARestore) {
    Tape tape;
    const auto assets = std::make_shared<const Assets>(Assets{.props = {sample_setup().level->props.at(0)}});
    for (Tick tick = 0; tick < 320; ++tick) {
        std::vector<Edit> edits;
        if (tick == 10) edits.push_back({.kind = EditKind::add_assets, .assets = assets});
        if (tick == 20) edits.push_back({EditKind::restore});
        if (tick == 305) edits.push_back({.kind = EditKind::add_assets, .assets = assets});
        tape.add(edits);
    }
    Playback playback(tape.finish());
    playback.seek(319);
    ASSERT_FALSE(tape.world.added_assets().empty());
    EXPECT_EQ(playback.world().added_assets().size(), tape.world.added_assets().size());
}

TEST(RecordingFormat, ALaterBuildsFieldsKindsAndEditsArePassedOver) {
    std::vector<KindTable> later = Layout::current().tables();
    later.front().columns.insert(later.front().columns.begin(), {"stamina"});
    later.push_back({KindNumber{40}, "clouds", 0, {{"x"}}});
    Tape tape({Layout(later)});
    tape.view.characters[0].health = 77;
    tape.add();
    tape.add(
        std::array{Edit{.kind = EditKind{200}, .numbers = {1, 2, 3}}, Edit{EditKind::carve, {50, 60}, 30}});
    Playback playback(tape.finish());
    playback.seek(1);
    EXPECT_EQ(playback.extent().ending, FileEnding::whole);
    EXPECT_EQ(playback.view().characters, tape.view.characters);
    EXPECT_EQ(playback.world().terrain_checksum(), tape.world.terrain_checksum());
}

TEST(RecordingFormat, ALaterBuildsCommandsArePassedOverAndNoted) {
    Bytes numbers;
    // A command of kind 50 and a restart; a carve with a fourth field; a plain carve.
    for (const int number : {2, 50, 2, 7, 7, 7, 0, 1, 3, 4, 1, 2, 3, 9, 1, 3, 3, 4, 5, 6})
        put_signed_varint(numbers, number);
    const Bytes hash_bytes(3 * subsystem_names.size());
    const std::vector<std::uint64_t> hashes(subsystem_names.size());
    flat::Builder builder;
    const Bytes block = flat::finish(
        builder, fb::recording::CreateInputsDirect(builder, nullptr, &numbers, &hash_bytes, &hashes));
    const std::vector<InputTick> ticks = decode_inputs(block, 3);
    EXPECT_THAT(ticks[0].commands, testing::ElementsAre(Command(Restart{})));
    EXPECT_THAT(ticks[1].commands, testing::ElementsAre(Command(Carve{{1, 2}, 3})));
    EXPECT_TRUE(ticks[0].is_partial && ticks[1].is_partial);
    EXPECT_FALSE(ticks[2].is_partial);
}

TEST(RecordingFormat, ACommandThatNoServerWouldTakeIsDamage) {
    for (const Command& command : {Command(Signal{"a b"}), Command(PlayerCommand{"ann", "say", "[1"})})
        EXPECT_THROW(decode_inputs(encode_inputs(std::array{InputTick{{command}}}), 1), InputError);
}

}  // namespace
}  // namespace rubble
