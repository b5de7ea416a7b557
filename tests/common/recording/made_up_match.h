#pragma once

#include <string>
#include <vector>

#include "common/core/files.h"
#include "common/core/random.h"
#include "common/recording/recording_encoder.h"
#include "common/recording/tick_cursor.h"
#include "tests/support/process.h"
#include "tests/support/sample_setup.h"

namespace rubble {

/// Random ticks on the sample level, with no physics behind them, and their recording.
class MadeUpMatch {
public:
    struct Moment {
        ViewTick seen;
        std::uint64_t terrain_checksum = 0;
        std::uint64_t tiles_checksum = 0;
    };

    /// `edit_rate` is how many edits a tick has, on average.
    MadeUpMatch(Tick ticks, double edit_rate, bool with_debris = true) {
        view_.seesaws.resize(1);
        view_.characters = {{.name = "ann"}};
        append({header_section({7, 8, "a test"}, setup_)});
        for (view_.tick = 0; view_.tick <= ticks; ++view_.tick) {
            if (with_debris) stir_debris();
            add_tick(edit_rate);
        }
        append(encoder_.finish());
    }

    /// Writes the recording, or other bytes in its place, and returns the path.
    std::string file() const { return file(bytes); }
    std::string file(ByteView content) const { return folder_.write("match.rubble", text_of(content)); }

    Bytes bytes;
    std::vector<Moment> moments;

private:
    void append(const std::vector<Section>& sections) {
        for (const Section& section : sections) {
            const Bytes sealed = seal_section(section, bytes.size());
            bytes.insert(bytes.end(), sealed.begin(), sealed.end());
        }
    }

    void stir_debris() {
        for (BurstView& burst : view_.bursts) {
            std::erase_if(burst.blocks, [this](const BlockView&) { return random_.chance(0.03); });
            for (BlockView& section : burst.blocks) {
                section = {section.x + random_.integer(-300, 300), section.y + random_.integer(-2, 2),
                           static_cast<std::uint16_t>(random_.integer(0, block_angle_steps - 1)),
                           section.part};
            }
        }
        std::erase_if(view_.bursts, [this](const BurstView& burst) {
            return burst.blocks.empty() || random_.chance(0.02);
        });
        if (random_.chance(0.1)) {
            view_.bursts.push_back({view_.tick,
                                    0,
                                    0,
                                    view_.tick,
                                    {{1, 2, 3, 0}, {4, 5, 6, 7}, {-7, 8, 1023, 8}, {9, 9, 9, 35}}});
        }
    }

    Edit random_edit() {
        if (random_.chance(0.0005)) return {EditKind::restore};
        if (random_.chance(0.01))
            return {EditKind::break_tile, {random_.integer(-1, 1), random_.integer(2, 3)}};
        return {random_.chance(0.5) ? EditKind::carve : EditKind::fill,
                {random_.integer(-16, 184), random_.integer(0, 120)},
                random_.integer(1, 6)};
    }

    void add_tick(double edit_rate) {
        ViewTick seen;
        while (random_.chance(edit_rate / (1 + edit_rate))) {
            const Edit edit = seen.edits.emplace_back(random_edit());
            world_.apply(edit);
            seen.events.push_back(
                {.tick = view_.tick,
                 .type = edit.kind == EditKind::carve ? EventType::carved : EventType::filled});
            ++view_.edit_count;
        }
        view_.characters[0].state.centre.x = static_cast<int>(view_.tick % 100);
        TickHashes hashes;
        hashes[Subsystem::match] = random_.next();
        append(encoder_.add({view_, world_, hashes, {}, seen.edits, seen.events}));
        seen.view = view_;
        seen.hash = hashes.whole();
        moments.push_back({seen, world_.terrain_checksum(), world_.tiles_checksum()});
    }

    TemporaryFolder folder_;
    Random random_{1};
    MatchSetup setup_ = sample_setup();
    World world_{setup_.level, setup_.settings.terrain.speck_size};
    View view_;
    RecordingEncoder encoder_;
};

}  // namespace rubble
