#pragma once

#include <array>
#include <memory>
#include <span>

#include <AL/al.h>
#include <AL/alc.h>

#include "common/world/presentation.h"

namespace rubble {

/// Plays sounds through OpenAL, which mixes them on a thread of its own. A process has one at a time.
class Speaker {
public:
    static constexpr std::size_t max_voices = 32;

    /// On the system's default device. Without one it stays silent.
    Speaker();
    /// It takes the device over, which may be null. `attributes` are pairs for alcCreateContext().
    Speaker(ALCdevice* device, std::span<const ALCint> attributes);
    Speaker(const Speaker&) = delete;
    Speaker& operator=(const Speaker&) = delete;
    ~Speaker();

    /// `gain` is from 0 to 1, and `pan` from -1, left, to 1. With every voice in use, the sound that is
    /// nearest to its end makes way.
    void play(const SoundClip& clip, float gain, float pan);
    void stop_all();

private:
    /// A sound is copied into its voice's own buffer, so it may outlast its level.
    struct Voice {
        ALuint source = 0;
        ALuint buffer = 0;
        float length_s = 0;

        float seconds_left() const;
    };

    std::unique_ptr<ALCdevice, decltype(&alcCloseDevice)> device_;
    std::unique_ptr<ALCcontext, decltype(&alcDestroyContext)> context_{nullptr, alcDestroyContext};
    std::array<Voice, max_voices> voices_;
};

}  // namespace rubble
