#include <cmath>

#include <sndfile.h>

#include "common/core/files.h"
#include "common/protocol/setup_codec.h"
#include "common/world/sounds.h"
#include "tests/server/content/fixtures.h"
#include "tests/support/process.h"

// A game's title, display, controls, sounds, effects and pictures.
namespace rubble {
namespace {

double tone_at(int sample) {
    return 0.5 * std::sin(sample * 0.1);
}

/// A tone in the first channel, and silence in any others.
std::string sound_file(int format, int samples = 800, int channels = 1, int rate = 8'000) {
    const TemporaryFolder folder;
    const std::string path = folder / "tone";
    SF_INFO info{.samplerate = rate, .channels = channels, .format = format};
    SNDFILE* file = sf_open(path.c_str(), SFM_WRITE, &info);
    std::vector<double> frames(static_cast<std::size_t>(samples) * channels);
    for (int sample = 0; sample < samples; ++sample)
        frames[static_cast<std::size_t>(sample) * channels] = tone_at(sample);
    sf_writef_double(file, frames.data(), samples);
    sf_close(file);
    return std::string(text_of(read_file(path, 1 << 26)));
}

constexpr int plain_wav = SF_FORMAT_WAV | SF_FORMAT_PCM_16;
constexpr int vorbis = SF_FORMAT_OGG | SF_FORMAT_VORBIS;

TEST(GamePresentation, IsReadAndTravelsWithTheLevel) {
    const Scenario scenario =
        scenario_with(R"(rules = "game.lua"
            include = "base.toml"
            game = {title = "Deep Dig", icon = "tiles.png", help = "Dig.\nProp.", team_colors = ["#f00"]}
            hud = {health = false, Banner = false}
            controls.nextUnit = {key = "n", button = false}
            controls.fuse = {label = "Fuse"}
            effects.spark = {image = "tiles.png", width = 4, fps = 20}
            pictures.items = {image = "tiles.png", width = 8})")
            .with("base.toml",
                  "game = {title = 'Base', team_names = ['Blue', 'Red']}\n"
                  "controls.fuse = {key = 'Space'}\nsounds.splash.file = 'a.wav'")
            .with("a.wav", sound_file(plain_wav))
            .with("game.lua",
                  "rubble.panel(nil, 'p', {type = 'image', image = 'art/Coin.png'}) -- 'gone.png'")
            .with("art/Coin.png", Image(3, 5))
            .load("s.toml");
    const Presentation& game = scenario.setup.level->presentation;
    EXPECT_EQ(std::tuple(game.title, game.help, game.team_name(2), game.team_name(3)),
              std::tuple("Deep Dig", "Dig.\nProp.", "Red", "team 3"));
    EXPECT_EQ(scenario.setup.level->pictures.at(game.icon.value()).width, 16);
    EXPECT_THAT(game.team_colors, ElementsAre(red));
    EXPECT_EQ(game.hud, (HudParts{.health = false, .banner = false}));
    EXPECT_THAT(game.controls, ElementsAre(CustomControl{"fuse", "Space", "Fuse"},
                                           CustomControl{"nextUnit", "KeyN", "nextUnit", false}));
    EXPECT_EQ(game.effect("spark")->frames.at(3), (AnimationFrame{{*game.icon, {12, 0, 4, 8}}, 50}));
    EXPECT_EQ(game.picture("items")->frames.size(), 2U);
    EXPECT_EQ(game.picture("art/coin.png")->frames.at(0).source, (Rect{0, 0, 3, 5}));
    EXPECT_EQ(decode_setup(encode_setup(scenario.setup, Audience::client)).level->presentation, game);
}

TEST(GameSounds, EveryKindOfFileGivesItsSamplesMixedToOneChannel) {
    for (const int format : {plain_wav, vorbis, SF_FORMAT_WAV | SF_FORMAT_PCM_U8,
                             SF_FORMAT_WAVEX | SF_FORMAT_PCM_24, SF_FORMAT_WAV | SF_FORMAT_FLOAT}) {
        const Level level = scenario_with("sounds.a = {file = 'a', volume = 0.5}")
                                .with("a", sound_file(format, 800, 2) + "TAG by an editor")
                                .level("s.toml");
        const SoundClip& clip = level.presentation.sounds.at(0);
        ASSERT_EQ(std::tuple(clip.sample_rate, clip.samples.size()), std::tuple(8'000, 800U)) << format;
        for (int sample = 200; sample < 600; ++sample)
            ASSERT_NEAR(clip.samples[sample] / 32'768.0, tone_at(sample) / 4, 0.01) << format;
    }
}

TEST(GameSounds, OneThatIsDamagedOrPastALimitIsRefusedWithTheCause) {
    const std::string ogg = sound_file(vorbis, 200'000);
    std::string scratched = ogg;
    scratched[ogg.size() / 2] ^= 1;
    for (const auto& [file, cause] : std::vector<std::pair<std::string, std::string>>{
             {"", "not a WAV or an Ogg Vorbis sound"},
             {sound_file(SF_FORMAT_AIFF | SF_FORMAT_PCM_16), "not a WAV or an Ogg Vorbis sound"},
             {sound_file(plain_wav).substr(0, 900), "cut short"},
             {ogg.substr(0, ogg.size() - 1), "cut short"},
             {scratched, "damaged"},
             {std::string(ogg).replace(40, 1, "x"), "header is damaged"},
             {ogg + ogg, "several streams"},
             {sound_file(plain_wav).replace(12, 3, "xyz"), "damaged"},
             {sound_file(plain_wav, 0), "has no samples"},
             {sound_file(plain_wav, 248'000), "lasts 31.0 seconds, and the limit is 30"},
             {sound_file(plain_wav, 8, 9), "9 channels"},
             {sound_file(plain_wav, 8, 1, 100), "100 samples a second"}}) {
        EXPECT_THAT(scenario_with("sounds.a.file = 'a.wav'").with("a.wav", file).error("s.toml"),
                    AllOf(HasSubstr("s.toml:3: [sounds.a]: a.wav: "), HasSubstr(cause)));
    }
}

TEST(GameSounds, AScenariosReplacesTheStockOneOfItsName) {
    const Presentation game{.sounds = {{"explosion", 8'000, {1}}, {"fired_rail", 8'000, {2}}}};
    const auto clip_of = [&](const Event& event) {
        return sound_numbered(sound_of(event, game).value().number, game);
    };
    EXPECT_EQ(clip_of({.type = EventType::explosion}), &game.sounds[0]);
    EXPECT_EQ(clip_of({.type = EventType::fired, .text = "rail"}), &game.sounds[1]);
    EXPECT_EQ(clip_of({.type = EventType::fired, .text = "bullet"})->name, "fired");
    EXPECT_EQ(clip_of({.type = EventType::sound, .by = "death"})->name, "death");
    EXPECT_EQ(sound_of({.type = EventType::tile_broken, .at = {1, 2}, .at2 = Pixel{48, 80}}, game)->at,
              (Pixel{48, 80}));
    EXPECT_FALSE(sound_of({.type = EventType::joined}, game));
    for (const SoundClip& clip : stock_sounds())
        EXPECT_GT(std::ranges::max(clip.samples), 1'000) << clip.name;
}

TEST(GamePresentation, AMistakeIsRefusedWithItsLineAndCause) {
    for (const auto& [text, cause] : std::vector<std::pair<std::string, std::string>>{
             {"game.titel = 'x'", "did you mean \"title\"?"},
             {"game.title = \"a\\u001b\"", "title must be printable text"},
             {"game.help = '" + std::string(2'001, 'x') + "'", "help has 2001 bytes, and the limit is 2000"},
             {"game.team_names = 'Blue'", "team_names must be a list of strings"},
             {"game.team_colors = ['blue']", "team_colors must be colours"},
             {"game.icon = 'big.png'", "the icon is 513 x 2 pixels"},
             {"game.icon = 'tiles.tsx'", "not a PNG"},
             {"hud.name = false", "did you mean \"names\"?"},
             {"controls.a.key = 'Escape'", "key must be a letter"},
             {"controls.'a b'.key = 'F'", "letters, digits"},
             {"controls = {a.key = 'F', b.key = 'f'}", "[controls.a] has the key \"f\" already"},
             {"sounds.a.volume = 1", "file"},
             {"sounds.a.file = 'gone.wav'", "gone.wav"},
             {"effects.text.image = 'tiles.png'", "is built in"},
             {"effects.a = {image = 'tiles.png', width = 17}", "width"},
             {"pictures.a = {image = 'big.png', width = 1, height = 1}",
              "1026 frames, and the limit is 1024"}}) {
        EXPECT_THAT(scenario_with(text).with("big.png", Image(513, 2)).error("s.toml"),
                    AllOf(HasSubstr("s.toml:3"), HasSubstr(cause)));
    }
}

}  // namespace
}  // namespace rubble
