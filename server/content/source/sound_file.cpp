#include "server/content/source/sound_file.h"

#include <algorithm>
#include <cmath>
#include <cstdio>
#include <cstring>
#include <memory>
#include <mutex>
#include <numeric>

#include <sndfile.h>

#include "common/core/error.h"

namespace rubble {
namespace {

constexpr int max_sound_channels = 8;

/// Bytes in memory, as libsndfile reads a file.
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

/// How much of a file is its sound, or 0 if some is missing. libsndfile plays what is left of a file without
/// a word, and cannot tell the length of an Ogg stream that a tag follows.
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
        if (is_last && rest.starts_with("OggS"))
            throw InputError("the file has several streams; export it as one");
        if (is_last) return file.size() - rest.size();
    }
    return 0;
}

void check_sound_format(const SF_INFO& info) {
    if (info.channels > max_sound_channels)
        throw InputError("the sound has {} channels, and the limit is {}", info.channels, max_sound_channels);
    if (info.samplerate < min_sample_rate || info.samplerate > max_sample_rate) {
        throw InputError("the sound has {} samples a second, and must have from {} to {}", info.samplerate,
                         min_sample_rate, max_sample_rate);
    }
    if (info.frames <= 0) throw InputError("the sound has no samples");
    if (info.frames > sf_count_t{max_sound_seconds} * info.samplerate) {
        throw InputError("the sound lasts {:.1f} seconds, and the limit is {}",
                         static_cast<double>(info.frames) / info.samplerate, max_sound_seconds);
    }
}

}  // namespace

SoundClip decode_sound(ByteView file, double volume) {
    if (!is_wav(text_of(file)) && !is_ogg_vorbis(text_of(file)))
        throw InputError("not a WAV or an Ogg Vorbis sound; convert it to one of those");
    SoundSource source{file.first(sound_bytes_in(text_of(file)))};
    if (source.bytes.empty()) throw InputError("the sound is damaged or cut short; export it again");

    // libsndfile keeps the last error of opening a file in a global.
    static std::mutex one_at_a_time;
    const std::scoped_lock lock(one_at_a_time);
    SF_VIRTUAL_IO calls{SoundSource::length, SoundSource::seek, SoundSource::read, nullptr,
                        SoundSource::tell};
    SF_INFO info{};
    const std::unique_ptr<SNDFILE, decltype(&sf_close)> sound(
        sf_open_virtual(&calls, SFM_READ, &info, &source), sf_close);
    if (!sound) throw InputError("the sound is damaged ({}); export it again", sf_strerror(nullptr));
    check_sound_format(info);

    SoundClip clip{.sample_rate = info.samplerate};
    clip.samples.reserve(static_cast<std::size_t>(info.frames));
    std::vector<float> block(static_cast<std::size_t>(info.channels) * 4'096);
    while (std::ssize(clip.samples) < info.frames) {
        const sf_count_t wanted = std::min<sf_count_t>(4'096, info.frames - std::ssize(clip.samples));
        if (sf_readf_float(sound.get(), block.data(), wanted) != wanted)
            throw InputError("the sound is damaged in the middle, or oddly compressed; export it again");
        for (auto frame = block.begin(); frame != block.begin() + wanted * info.channels;
             frame += info.channels) {
            const double level = std::accumulate(frame, frame + info.channels, 0.0) / info.channels * volume;
            if (!std::isfinite(level)) throw InputError("a sample of the sound is no finite number");
            clip.samples.push_back(
                static_cast<std::int16_t>(std::lround(std::clamp(level * 32'768, -32'768.0, 32'767.0))));
        }
    }
    return clip;
}

}  // namespace rubble
