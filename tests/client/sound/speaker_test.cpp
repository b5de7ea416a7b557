#include "client/sound/speaker.h"

#include <cmath>
#include <complex>
#include <cstdio>
#include <cstdlib>
#include <numbers>

#include <AL/alext.h>
#include <gtest/gtest.h>

namespace rubble {
namespace {

constexpr int output_rate = 44'100;
constexpr double radians_per_turn = 2 * std::numbers::pi;

SoundClip sine_clip(double hz, double seconds, int rate = 22'050) {
    SoundClip clip{"sine", rate};
    for (int i = 0; i < seconds * rate; ++i)
        clip.samples.push_back(static_cast<std::int16_t>(8192 * std::sin(radians_per_turn * hz * i / rate)));
    return clip;
}

struct Heard {
    std::vector<std::array<float, 2>> frames;

    /// The amplitude of a pitch in a channel, as a share of sine_clip()'s.
    double strength(double hz, int channel) const {
        std::complex<double> sum;
        double turns = 0;
        for (const auto& frame : frames) {
            sum += std::polar(1.0, radians_per_turn * turns) * double{frame[channel]};
            turns += hz / output_rate;
        }
        return 8 * std::abs(sum) / static_cast<double>(frames.size());
    }
    double strength(double hz) const { return std::hypot(strength(hz, 0), strength(hz, 1)); }
};

/// A loopback device mixes only when it is asked to, so time is the test's.
class Loopback : public testing::Test {
protected:
    Heard listen(double seconds) const {
        Heard heard;
        heard.frames.resize(static_cast<std::size_t>(seconds * output_rate));
        reinterpret_cast<LPALCRENDERSAMPLESSOFT>(alcGetProcAddress(nullptr, "alcRenderSamplesSOFT"))(
            device, heard.frames.data(), static_cast<ALCsizei>(heard.frames.size()));
        return heard;
    }

    ALCdevice* device = reinterpret_cast<LPALCLOOPBACKOPENDEVICESOFT>(
        alcGetProcAddress(nullptr, "alcLoopbackOpenDeviceSOFT"))(nullptr);
    Speaker speaker{device, std::array{ALC_FREQUENCY, output_rate, ALC_FORMAT_CHANNELS_SOFT, ALC_STEREO_SOFT,
                                       ALC_FORMAT_TYPE_SOFT, ALC_FLOAT_SOFT}};
};

TEST_F(Loopback, ASoundComesOutOnceAtItsOwnPitchLengthAndGain) {
    for (const int rate : {8'000, 22'050, 96'000}) {
        speaker.play(sine_clip(440, 0.2, rate), 0.5F, 0);
        const Heard heard = listen(0.2);
        EXPECT_NEAR(heard.strength(440), 0.5, 0.1) << rate;
        EXPECT_NEAR(heard.strength(440, 0), heard.strength(440, 1), 0.01) << rate;
        EXPECT_LT(heard.strength(880), 0.01) << rate;
        listen(0.05);
        EXPECT_LT(listen(0.1).strength(440), 0.001) << rate;
    }
}

TEST_F(Loopback, SoundsAreMixedEachOnItsOwnSide) {
    speaker.play(sine_clip(300, 0.2), 1, -1);
    speaker.play(sine_clip(700, 0.2), 1, 1);
    speaker.play(sine_clip(1100, 0.2), 1, 0.4F);
    const Heard heard = listen(0.2);
    EXPECT_NEAR(heard.strength(300, 0), 1, 0.1);
    EXPECT_LT(heard.strength(300, 1), 0.05);
    EXPECT_NEAR(heard.strength(700, 1), 1, 0.1);
    EXPECT_LT(heard.strength(700, 0), 0.05);
    EXPECT_GT(heard.strength(1100, 1), 1.5 * heard.strength(1100, 0));
    EXPECT_GT(heard.strength(1100, 0), 0.2);
}

TEST_F(Loopback, AFloodOfShortSoundsCutsNoTuneShortAndDoesNotClip) {
    speaker.play(sine_clip(300, 2), 1, 0);
    const SoundClip blast = sine_clip(900, 0.1);
    for (std::size_t i = 0; i < 3 * Speaker::max_voices; ++i) speaker.play(blast, 1, 0);
    for (const auto& frame : listen(0.1).frames) ASSERT_LE(std::abs(frame[0]), 1.01F);
    listen(1);
    EXPECT_GT(listen(0.2).strength(300), 0.3);

    speaker.stop_all();
    listen(0.05);
    EXPECT_LT(listen(0.2).strength(300), 0.001);
}

TEST(SpeakerDeathTest, WithoutADeviceItSaysNothingAndGoesOn) {
    // OpenAL reads its settings once, so this needs a new process.
    GTEST_FLAG_SET(death_test_style, "threadsafe");
    const auto play = [] {
        setenv("ALSOFT_DRIVERS", "alsa", 1);
        setenv("ALSA_CONFIG_PATH", "/dev/null", 1);
        Speaker speaker;
        speaker.play(sine_clip(440, 0.1), 1, 0);
        speaker.stop_all();
        std::fputs("done", stderr);
        std::_Exit(alcGetCurrentContext() == nullptr ? 0 : 1);
    };
    EXPECT_EXIT(play(), testing::ExitedWithCode(0), "^done$");
}

}  // namespace
}  // namespace rubble
