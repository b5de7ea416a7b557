#include "server/content/source/sound_file.h"

#include <algorithm>
#include <cmath>
#include <cstdio>
#include <cstring>
#include <memory>
#include <mutex>
#include <numeric>

#include <sndfile.h>
#include <vorbis/vorbisfile.h>

#include "common/core/error.h"

namespace rubble {
namespace {

constexpr int max_sound_channels = 8;
constexpr std::int64_t frames_a_read = 4'096;

/// Bytes in memory, as the libraries read a file.
struct SoundSource {
    ByteView bytes;
    sf_count_t at = 0;

    static SoundSource& of(void* self) { return *static_cast<SoundSource*>(self); }
    static sf_count_t length(void* self) { return std::ssize(of(self).bytes); }
    static sf_count_t tell(void* self) { return of(self).at; }

    static sf_count_t seek(sf_count_t offset, int whence, void* self) {
        const sf_count_t from = whence == SEEK_SET ? 0 : whence == SEEK_CUR ? tell(self) : length(self);
        return of(self).at = from + std::clamp(offset, -from, length(self) - from);
    }

    static sf_count_t read(void* into, sf_count_t wanted, void* self) {
        const sf_count_t count = std::clamp<sf_count_t>(wanted, 0, length(self) - tell(self));
        std::memcpy(into, of(self).bytes.data() + tell(self), static_cast<std::size_t>(count));
        of(self).at += count;
        return count;
    }
};

bool is_wav(std::string_view file) {
    return file.size() >= 12 && file.starts_with("RIFF") && file.substr(8, 4) == "WAVE";
}

bool is_ogg_vorbis(std::string_view file) {
    return file.starts_with("OggS") && file.substr(0, 64).find("\1vorbis") != std::string_view::npos;
}

[[noreturn]] void refuse_streams() {
    throw InputError("the file has several streams; export it as one");
}

/// How much of a file is its sound, or 0 if some is missing. The libraries play what is left of a file
/// without a word.
std::size_t sound_bytes_in(std::string_view file) {
    if (is_wav(file)) {
        std::uint32_t size = 0;
        std::memcpy(&size, file.data() + 4, sizeof size);
        // A program that wrote to a pipe could not know the size, and gave one of about 2 GiB or more.
        // Some count the header in it.
        return size > file.size() && size < 0x7F000000 ? 0 : file.size();
    }
    // Ogg pages have a header, a table of their segments' lengths, and a flag on the last.
    constexpr std::size_t header_bytes = 27;
    for (std::string_view rest = file; rest.size() >= header_bytes && rest.starts_with("OggS");) {
        const auto byte = [&](std::size_t at) -> std::size_t { return static_cast<std::uint8_t>(rest[at]); };
        const bool is_last = (byte(5) & 4) != 0;
        const std::size_t table_end = header_bytes + byte(header_bytes - 1);
        std::size_t size = table_end;
        for (std::size_t at = header_bytes; at < std::min(table_end, rest.size()); ++at) size += byte(at);
        if (size > rest.size()) break;
        rest.remove_prefix(size);
        if (is_last && rest.starts_with("OggS")) refuse_streams();
        if (is_last) return file.size() - rest.size();
    }
    return 0;
}

/// An empty clip, with room for the samples.
SoundClip clip_for(int channels, std::int64_t sample_rate, std::int64_t frames) {
    if (channels > max_sound_channels)
        throw InputError("the sound has {} channels, and the limit is {}", channels, max_sound_channels);
    if (sample_rate < min_sample_rate || sample_rate > max_sample_rate) {
        throw InputError("the sound has {} samples a second, and must have from {} to {}", sample_rate,
                         min_sample_rate, max_sample_rate);
    }
    if (frames <= 0) throw InputError("the sound has no samples");
    if (frames > max_sound_seconds * sample_rate) {
        throw InputError("the sound lasts {:.1f} seconds, and the limit is {}",
                         static_cast<double>(frames) / static_cast<double>(sample_rate), max_sound_seconds);
    }
    SoundClip clip{.sample_rate = static_cast<int>(sample_rate)};
    clip.samples.reserve(static_cast<std::size_t>(frames));
    return clip;
}

void add_sample(SoundClip& clip, double level) {
    if (!std::isfinite(level)) throw InputError("a sample of the sound is no finite number");
    clip.samples.push_back(
        static_cast<std::int16_t>(std::lround(std::clamp(level * 32'768, -32'768.0, 32'767.0))));
}

[[noreturn]] void refuse_samples() {
    throw InputError("the sound is damaged in the middle, or oddly compressed; export it again");
}

SoundClip decode_wav(SoundSource source, double volume) {
    // libsndfile keeps the last error of opening a file in a global.
    static std::mutex one_at_a_time;
    const std::scoped_lock lock(one_at_a_time);
    SF_VIRTUAL_IO calls{SoundSource::length, SoundSource::seek, SoundSource::read, nullptr,
                        SoundSource::tell};
    SF_INFO info{};
    const std::unique_ptr<SNDFILE, decltype(&sf_close)> sound(
        sf_open_virtual(&calls, SFM_READ, &info, &source), sf_close);
    if (!sound) throw InputError("the sound is damaged ({}); export it again", sf_strerror(nullptr));

    SoundClip clip = clip_for(info.channels, info.samplerate, info.frames);
    std::vector<float> block(static_cast<std::size_t>(info.channels * frames_a_read));
    while (std::ssize(clip.samples) < info.frames) {
        const std::int64_t wanted =
            std::min<std::int64_t>(frames_a_read, info.frames - std::ssize(clip.samples));
        if (sf_readf_float(sound.get(), block.data(), wanted) != wanted) refuse_samples();
        for (auto frame = block.begin(); frame != block.begin() + wanted * info.channels;
             frame += info.channels)
            add_sample(clip, std::accumulate(frame, frame + info.channels, 0.0) / info.channels * volume);
    }
    return clip;
}

/// libsndfile reads these too, but leaks memory over each that it refuses.
SoundClip decode_vorbis(SoundSource source, double volume) {
    const ov_callbacks calls{[](void* into, std::size_t size, std::size_t count, void* self) {
                                 return static_cast<std::size_t>(SoundSource::read(
                                            into, static_cast<sf_count_t>(size * count), self)) /
                                        size;
                             },
                             [](void* self, ogg_int64_t offset, int whence) {
                                 SoundSource::seek(offset, whence, self);
                                 return 0;
                             },
                             nullptr, [](void* self) { return static_cast<long>(SoundSource::tell(self)); }};
    OggVorbis_File file{};
    if (ov_open_callbacks(&source, &file, nullptr, 0, calls) != 0)
        throw InputError("the sound's header is damaged; export it again");
    const std::unique_ptr<OggVorbis_File, decltype(&ov_clear)> closer(&file, ov_clear);
    if (ov_streams(&file) != 1) refuse_streams();

    const int channels = ov_info(&file, 0)->channels;
    const std::int64_t frames = ov_pcm_total(&file, 0);
    SoundClip clip = clip_for(channels, ov_info(&file, 0)->rate, frames);
    while (std::ssize(clip.samples) < frames) {
        float** levels = nullptr;
        const auto wanted =
            static_cast<int>(std::min<std::int64_t>(frames_a_read, frames - std::ssize(clip.samples)));
        const long count = ov_read_float(&file, &levels, wanted, nullptr);
        if (count <= 0) refuse_samples();
        for (long frame = 0; frame < count; ++frame) {
            double sum = 0;
            for (int channel = 0; channel < channels; ++channel) sum += levels[channel][frame];
            add_sample(clip, sum / channels * volume);
        }
    }
    return clip;
}

}  // namespace

SoundClip decode_sound(ByteView file, double volume) {
    if (!is_wav(text_of(file)) && !is_ogg_vorbis(text_of(file)))
        throw InputError("not a WAV or an Ogg Vorbis sound; convert it to one of those");
    const SoundSource source{file.first(sound_bytes_in(text_of(file)))};
    if (source.bytes.empty()) throw InputError("the sound is damaged or cut short; export it again");
    return is_wav(text_of(file)) ? decode_wav(source, volume) : decode_vorbis(source, volume);
}

}  // namespace rubble
