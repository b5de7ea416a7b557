#include "tests/whole_game/random_match.h"

#include <cstring>
#include <string_view>
#include <utility>
#include <vector>

#include <fmt/format.h>

#include "common/core/random.h"

namespace rubble {
namespace {

/// Writes text in which `<2 9>` stands for a random whole number from 2 to 9, and `<a|b|c>` for one of those
/// words.
class ScenarioWriter {
public:
    explicit ScenarioWriter(std::uint64_t seed) : random(seed) {}

    void write(std::string_view pattern) {
        for (std::size_t open = 0; (open = pattern.find('<')) != std::string_view::npos;) {
            const std::size_t close = pattern.find('>');
            text += pattern.substr(0, open);
            text += draw(std::string(pattern.substr(open + 1, close - open - 1)));
            pattern.remove_prefix(close + 1);
        }
        text += pattern;
    }

    /// An item of a TOML list.
    void item(std::string_view keys) { write(fmt::format("  {{ {} }},\n", keys)); }
    void object(std::string_view name, std::string_view keys) {
        item(fmt::format("class = '{}', {}", name, keys));
    }
    void command(Tick tick, std::string_view keys) { item(fmt::format("tick = {}, do = {}", tick, keys)); }

    Random random;
    std::string text;

private:
    std::string draw(const std::string& choices) {
        if (choices.find('|') == std::string::npos) {
            std::size_t first_end = 0;
            const int low = std::stoi(choices, &first_end);
            return std::to_string(random.integer(low, std::stoi(choices.substr(first_end))));
        }
        std::vector<std::string> words(1);
        for (const char letter : choices) {
            if (letter == '|') {
                words.emplace_back();
            } else {
                words.back() += letter;
            }
        }
        return words[random.next() % words.size()];
    }
};

constexpr std::string_view random_settings = R"(
settings.physics = { wind = <0|0|-120|200> }
settings.terrain = { collapse = <true|true|true|false>, click_radius = <8 30>, click_reach = 90, crumble_size = <64|256> }
settings.character = { width = <6 16>, height = <14 32>, max_step = <2 6>, walk_speed = <80 260>, health = <100|1000> }
settings.debris = { blocks_per_side = <2|4>, lifetime = <1 3>, one_way = <false|false|true> }
settings.seesaw = { max_angle = <15 50> }
settings.match = { teams = <0|2>, friendly_fire = true, intermission = 0.5 }
settings.network = { rewind = <0|0.25> }
weapons.rail = { hitscan = true, hit_points = 15, knockback = <0 300>, carve_radius = <0|4>, reload = 0.5 }
weapons.pellets = { count = 4, spread = 20, speed = <300 3000>, hit_points = 3, reload = 0.8 }
materials.rock = { health = 25, hardness = 2, density = 2 }
materials.ice = { friction = 0.05 }
materials.rubber = { bounce = 0.6 }
kinds.coin = { body = 'none', width = 8, height = 8 }
kinds.post = { body = 'static', width = 8, height = 30 }
kinds.tray = { body = 'kinematic', width = 50, height = 8 }
kinds.ball = { body = 'dynamic', ellipse = true, width = 14, height = 14, material = 'rubber' }
kinds.barrel = { body = 'dynamic', width = 14, height = 20, health = 30, upright = true }
kinds.anvil = { body = 'dynamic', width = 24, height = 16, weight = <4 20> }
)";

/// Turns it on in the settings that have been written, and leaves some sand in `objects`.
void add_settling(ScenarioWriter& out, ScenarioWriter& objects) {
    for (const auto& [table, keys] : {std::pair("settings.terrain = {", " settle = <0.2|1|3>,"),
                                      {"settings.debris = {", " settle = <true|true|false>,"}}) {
        objects.write(keys);
        out.text.insert(out.text.find(table) + std::strlen(table), std::exchange(objects.text, {}));
    }
    out.write("materials.sand = { loose = true }\n");
    objects.object("terrain", "x = <20 540>, y = <370 400>, width = <30 70>, height = 30, material = 'sand'");
    objects.object("terrain", "x = <20 540>, y = <200 340>, width = 30, height = 24, material = 'sand'");
}

/// The same for load, where there is collapse, with a ledge that is near its limit.
void add_stress(ScenarioWriter& out, ScenarioWriter& objects) {
    const std::size_t place = out.text.find("collapse = true");
    if (place == std::string::npos) return;
    objects.write("stress = true, strength = <30|60|120>, ");
    out.text.insert(place, std::exchange(objects.text, {}));
    out.text += "materials.chalk = { strength = 100 }\n";
    objects.object("terrain", "y = <180 300>, width = <70 110>, height = 16, material = 'chalk'");
}

/// The room is 640 by 480. Its walls are often thin, so that a thing that ignores them gets through.
void add_walls(ScenarioWriter& out) {
    out.object("solid", "width = 640, height = <2|4|20>");
    out.object("solid", "width = <2|4|20>, height = 480");
    out.object("solid", "x = 620, width = <2|4|20>, height = 480");
    out.object("solid", "y = 460, width = 540, height = <2|20>");
    out.object("solid", "x = <540|540|580>, y = 460, width = 60, height = <2|20>");
    out.object("solid", "x = 600, y = 460, width = 40, height = 20");
    out.object("solid", "x = <312 326>, y = <0|220|320>, width = <2 6>, height = 140");
    out.object("solid", "x = <312 326>, y = 340, width = <2 6>, height = 120");
    out.object("solid",
               "x = <20 500>, y = <240 360>, width = <40 120>, height = <2 10>, rotation = <0|0|-20|30>");
}

void add_breakable_ground(ScenarioWriter& out) {
    out.object("terrain", "x = 20, y = <400 440>, width = <300 600>, height = 20");
    out.object("terrain", "x = 20, y = 420, width = <300 520>, height = 40, material = '<rock|ice>'");
    for (int i = 0; i < 3; ++i)
        out.object("terrain",
                   "x = <20 520>, y = <260 380>, width = <30 100>, height = <20 70>, ellipse = true");
    for (int i = 0; i < 2; ++i) {
        const int x = out.random.integer(70, 540);
        const int y = out.random.integer(200, 320);
        out.object("terrain", fmt::format("x = {}, y = {}, width = <6 30>, height = {}", x, y, 440 - y));
        out.object("terrain", fmt::format("x = {}, y = {}, width = <50 120>, height = <8 24>", x - 40, y));
    }
    out.object("breakable", "x = <40 540>, y = <320 380>, width = <20 60>, height = 60");
    out.object("breakable", "x = <40 540>, y = <220 380>, width = 40, height = 20, material = 'rock'");
    out.object("anchor", "x = <40 540>, y = <220 380>, width = 30, height = 30");
}

void add_platforms_and_zones(ScenarioWriter& out) {
    for (int i = 0; i < 2; ++i)
        out.object("platform", "x = <20 480>, y = <190 380>, width = <60 140>, height = <2 8>");
    out.object("platform",
               "x = <20 400>, y = <300 380>, polyline = [[0, 0], [<60 140>, <-100 40>], [200, -60]]");
    out.object(
        "zone",
        "name = 'pool', x = <20 440>, y = <330 390>, width = <80 180>, height = 130, buoyancy = <0.6|1.5|2>, "
        "drag = <2 6>");
    out.object("zone",
               "name = 'ladder', x = <30 590>, y = <160 260>, width = 20, height = 200, climb = true");
    out.object(
        "zone",
        "name = 'thin air', x = <20 500>, y = <100 300>, width = 100, height = 100, gravity_scale = 0.3");
}

/// Props start in a row above the ground, and those that hang in a row above them.
void add_bodies(ScenarioWriter& out) {
    out.object("seesaw", "x = <30 170>, y = <190 330>, width = <80 130>, height = <6 12>");
    out.object("seesaw",
               "x = <340 480>, y = <190 330>, width = <80 130>, height = 8, mode = 'rigid', "
               "hits_ground = <true|false>");
    if (out.random.chance(0.5)) {
        out.object("seesaw",
                   "x = <60 500>, y = <300 380>, width = 60, height = 10, max_angle = 0, path = 'rail', "
                   "speed = <40 200>");
        out.item("name = 'rail', polyline = [[0, 0], [<-40 40>, <-180 -60>]]");
    }
    for (const int x : {40, 130, 220, 350, 440, 530}) {
        out.object("<crate|crate|enemy|ball|anvil>",
                   fmt::format("x = {}, y = 120, width = <8 36>, height = <8 36>", x));
        out.object("spawn", fmt::format("x = {}, y = 140, team = <0 2>", x + 60));
    }
    for (const int x : {100, 420}) {
        out.object("crate", fmt::format("x = {}, y = 70, width = <20 60>, height = <12 24>", x));
        out.object("joint",
                   fmt::format(out.random.chance(0.5)
                                   ? fmt::runtime("x = {}, y = 76, kind = '<hinge|weld>'")
                                   : fmt::runtime("x = {}, y = 76, polyline = [[0, 0], [<-40 40>, -75]], "
                                                  "kind = '<rope|spring>', break_force = <0|5|40>"),
                               x + 6));
    }
}

void add_player(ScenarioWriter& out, std::string_view name) {
    const auto act = [&](Tick tick, std::string_view what, std::string_view keys = "") {
        out.command(tick, fmt::format("'{}', player = '{}'{}", what, name, keys));
    };
    Tick tick = out.random.integer(0, 40);
    act(tick, "join");
    while ((tick += out.random.integer(8, 50)) < calm_tick) {
        act(tick, "input",
            ", move = <-1 1>, climb = <0|0|0|-1|1>, jump = <true|false|false>, fire = <true|false|false>, "
            "weapon = <0 8>, aim = <-180 179>, lag = <0 15>, carve = <true|false|false|false>, "
            "target_x = <0 640>, target_y = <200 480>");
        if (out.random.chance(0.1)) act(tick, "command", ", name = '<say|dice>', args = { text = 'hello' }");
        if (!out.random.chance(0.01)) continue;
        act(tick, "leave");
        act(++tick, "join", ", x = <30 610>, y = <30 440>");
    }
    act(calm_tick, "input", ", move = 0, climb = 0, jump = false, fire = false, carve = false");
}

void add_timeline(ScenarioWriter& out) {
    for (const std::string_view name : {"ann", "bob", "cy"}) add_player(out, name);
    for (Tick tick = 0; (tick += out.random.integer(20, 100)) < calm_tick;) {
        out.command(tick, "'<carve|carve|fill>', x = <30 610>, y = <180 450>, radius = <2 40>");
        out.command(tick + 1,
                    "'shoot', x = <30 610>, y = <30 180>, vx = <-900 900>, vy = <-300 900>, weapon = <0 8>");
        if (out.random.chance(0.3))
            out.command(tick + 2, "'shatter', column = <0 28>, row = <10 20>, columns = 4, rows = 3");
        if (out.random.chance(0.3)) out.command(tick + 3, "'signal', name = 'dice'");
        if (out.random.chance(0.02)) out.command(tick + 4, "'restart'");
    }
}

}  // namespace

std::string random_scenario(std::uint64_t seed) {
    ScenarioWriter out(seed);
    out.text = fmt::format("seed = {0}\nlevel = '{1}/empty.tmx'\nrules = '{1}/random_calls.lua'", seed,
                           RUBBLE_SOURCE_DIR "/tests/whole_game");
    // Settling and load have numbers of their own, so that one seed in four is the same match without them.
    const bool settles = seed % 4 != 3;
    ScenarioWriter settling(~seed);
    out.write(random_settings);
    if (settles) add_settling(out, settling);
    ScenarioWriter stress(~seed + 1);
    if (seed % 2 == 0) add_stress(out, stress);
    out.write("object = [\n");
    add_walls(out);
    add_breakable_ground(out);
    add_platforms_and_zones(out);
    add_bodies(out);
    out.text += settling.text + stress.text;
    out.write("]\nat = [\n");
    add_timeline(out);
    out.write("]\n");
    return out.text;
}

}  // namespace rubble
