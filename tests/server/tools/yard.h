#pragma once

#include <functional>
#include <string>

#include <gmock/gmock.h>

#include "common/core/files.h"
#include "common/recording/recording_encoder.h"
#include "server/content/scenario.h"
#include "server/tools/verifier.h"
#include "tests/support/process.h"

namespace rubble {

using testing::HasSubstr;

/// Two seconds in which a player falls and walks, a crate falls, a crater is made and a tile shatters.
inline const std::string yard_scenario = R"(seed = 5
ticks = 120
object = [
    {class = "terrain", color = "#00FF00", x = 0, y = 200, width = 550, height = 200},
    {class = "breakable", x = 64, y = 64, width = 64, height = 32},
    {class = "crate", name = "box", x = 400, y = 100, width = 20, height = 20},
]
[world]
width = 550
height = 400
[[at]]
tick = 0
do = "join"
player = "ann"
x = 250
y = 150
[[at]]
tick = 30
do = "carve"
x = 450
y = 200
radius = 30
[[at]]
tick = 70
do = "shatter"
column = 2
row = 2
[[at]]
tick = 80
do = "input"
player = "ann"
move = 1
aim = -33.3
)";

inline Bytes bytes_in(const std::string& path) {
    return read_file(path, std::size_t{1} << 30);
}

inline Finished rubble_tools(std::vector<std::string> arguments) {
    arguments.insert(arguments.begin(), RUBBLE_BIN_DIR "/rubble-replay");
    return run_program(arguments);
}

class Yard : public testing::Test {
protected:
    /// Runs the yard with more text after it, and more arguments.
    Finished run(const std::string& more = "", std::vector<std::string> arguments = {}) const {
        arguments.insert(arguments.begin(), {"run", folder.write("yard.toml", yard_scenario + more)});
        return rubble_tools(arguments);
    }

    std::string record(const std::string& name, const std::string& more = "",
                       std::vector<std::string> arguments = {}) const {
        arguments.insert(arguments.end(), {"--record", folder / name});
        EXPECT_EQ(run(more, arguments).status, 0);
        return folder / name;
    }

    Scenario scenario() const { return load_scenario(folder.write("yard.toml", yard_scenario)); }

    /// What a recording of one tick is about to be made from.
    struct Draft {
        View view;
        TickHashes hashes;
        std::vector<Command> commands;
        std::vector<Edit> edits;
        std::vector<Event> events;
    };

    /// A recording with right checksums, of the yard as `alter` says that it went.
    std::string forge(const std::string& name, const std::function<void(Draft&)>& alter,
                      const Provenance& provenance = own_provenance(), const Tables& tables = {}) const {
        const Scenario yard = scenario();
        Simulation simulation(yard.setup);
        RecordingEncoder encoder(tables);
        std::vector<Section> sections{header_section(provenance, yard.setup)};
        for (Tick tick = 0; tick <= *yard.ticks; ++tick) {
            std::vector<Command> commands;
            for (const TimedCommand& timed : yard.commands) {
                if (timed.tick + 1 == tick) commands.push_back(timed.command);
            }
            if (tick > 0) simulation.step(commands);
            if (tick == 0) sections.push_back({SectionKind::checkpoint, 0, simulation.checkpoint().encode()});
            Draft draft{simulation.view(),
                        simulation.hashes(),
                        commands,
                        {simulation.edits().begin(), simulation.edits().end()},
                        {simulation.events().begin(), simulation.events().end()}};
            alter(draft);
            std::ranges::move(encoder.add({draft.view, simulation.world(), draft.hashes, draft.commands,
                                           draft.edits, draft.events}),
                              std::back_inserter(sections));
        }
        std::ranges::move(encoder.finish(), std::back_inserter(sections));
        std::string bytes;
        for (const Section& section : sections) bytes += text_of(seal_section(section, bytes.size()));
        return folder.write(name, bytes);
    }

    TemporaryFolder folder;
};

}  // namespace rubble
