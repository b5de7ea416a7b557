#include "client/sound/speaker.h"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <vector>

#include <AL/alext.h>
#include <fcntl.h>
#include <unistd.h>

namespace rubble {
namespace {

/// OpenAL Soft gives a sound this far to one side to that speaker alone.
constexpr float full_pan_radians = std::numbers::pi_v<float> / 3;

/// Where there is no device, ALSA writes a page of errors, and it has no setting against that.
ALCdevice* open_default_device_quietly() {
    const int log = dup(STDERR_FILENO);
    const int nowhere = open("/dev/null", O_WRONLY | O_CLOEXEC);
    dup2(nowhere, STDERR_FILENO);
    ALCdevice* const device = alcOpenDevice(nullptr);
    dup2(log, STDERR_FILENO);
    close(nowhere);
    close(log);
    return device;
}

}  // namespace

Speaker::Speaker() : Speaker(open_default_device_quietly(), {}) {}

Speaker::Speaker(ALCdevice* device, std::span<const ALCint> attributes) : device_(device, alcCloseDevice) {
    if (!device_) return;
    // The limiter keeps many blasts at once from clipping. The world is flat, so plain stereo suits it.
    std::vector<ALCint> all{ALC_OUTPUT_LIMITER_SOFT, ALC_TRUE, ALC_HRTF_SOFT, ALC_FALSE};
    all.insert(all.end(), attributes.begin(), attributes.end());
    all.push_back(0);
    context_.reset(alcCreateContext(device, all.data()));
    if (!context_) return;
    alcMakeContextCurrent(context_.get());
    for (Voice& voice : voices_) {
        alGenSources(1, &voice.source);
        alGenBuffers(1, &voice.buffer);
    }
}

Speaker::~Speaker() {
    if (!context_) return;
    for (const Voice& voice : voices_) {
        alDeleteSources(1, &voice.source);
        alDeleteBuffers(1, &voice.buffer);
    }
    alcMakeContextCurrent(nullptr);
}

float Speaker::Voice::seconds_left() const {
    ALint state = 0;
    ALfloat played_s = 0;
    alGetSourcei(source, AL_SOURCE_STATE, &state);
    alGetSourcef(source, AL_SEC_OFFSET, &played_s);
    return state == AL_PLAYING ? length_s - played_s : 0;
}

void Speaker::play(const SoundClip& clip, float gain, float pan) {
    if (!context_) return;
    Voice& voice = *std::ranges::min_element(voices_, {}, &Voice::seconds_left);
    voice.length_s = static_cast<float>(clip.samples.size()) / static_cast<float>(clip.sample_rate);
    alSourceStop(voice.source);
    alSourcei(voice.source, AL_BUFFER, AL_NONE);
    alBufferData(voice.buffer, AL_FORMAT_MONO16, clip.samples.data(),
                 static_cast<ALsizei>(std::span(clip.samples).size_bytes()), clip.sample_rate);
    alSourcei(voice.source, AL_BUFFER, static_cast<ALint>(voice.buffer));
    alSourcef(voice.source, AL_GAIN, gain);
    // On a circle round the listener, so that distance takes nothing from the gain.
    alSource3f(voice.source, AL_POSITION, std::sin(pan * full_pan_radians), 0,
               -std::cos(pan * full_pan_radians));
    alSourcePlay(voice.source);
}

void Speaker::stop_all() {
    if (!context_) return;
    for (const Voice& voice : voices_) alSourceStop(voice.source);
}

}  // namespace rubble
