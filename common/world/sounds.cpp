#include "common/world/sounds.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>

#include "common/core/random.h"

namespace rubble {
namespace {

enum class Waveform : std::uint8_t { noise, sawtooth, square, triangle };

/// A tone, or noise below a cut-off, whose pitch slides down as it dies away.
struct StockVoice {
    EventType event;
    Waveform wave;
    double from_hz;
    double to_hz;
    double seconds;
    /// Of its loudest sample.
    double peak;
};

constexpr auto stock_voices = std::to_array<StockVoice>({
    {EventType::fired, Waveform::noise, 5000, 500, 0.13, 0.35},
    {EventType::beam, Waveform::sawtooth, 1600, 200, 0.16, 0.12},
    {EventType::explosion, Waveform::noise, 1400, 50, 0.9, 0.9},
    {EventType::collapsed, Waveform::noise, 320, 60, 1.1, 0.6},
    {EventType::tile_broken, Waveform::noise, 2400, 700, 0.1, 0.2},
    {EventType::carved, Waveform::noise, 700, 200, 0.12, 0.2},
    {EventType::hit, Waveform::square, 330, 140, 0.08, 0.1},
    {EventType::death, Waveform::triangle, 520, 70, 0.45, 0.3},
    {EventType::strained, Waveform::sawtooth, 70, 38, 0.7, 0.25},
});

SoundClip synthesised(const StockVoice& voice) {
    constexpr int rate = 22'050;
    constexpr double attack_samples = 40;
    std::vector<double> wave(static_cast<std::size_t>(voice.seconds * rate));
    Random random(static_cast<std::uint64_t>(voice.event));
    std::array<double, 2> filtered{};
    double phase = 0;
    double loudest = 0;
    for (std::size_t index = 0; index < wave.size(); ++index) {
        const double done = static_cast<double>(index) / static_cast<double>(wave.size());
        const double turns = voice.from_hz * std::pow(voice.to_hz / voice.from_hz, done) / rate;
        phase = std::fmod(phase + turns, 1);
        const double follows = 1 - std::exp(-2 * std::numbers::pi * turns);
        filtered[0] += follows * (random.real(-1, 1) - filtered[0]);
        filtered[1] += follows * (filtered[0] - filtered[1]);
        const std::array by_waveform{filtered[1], 2 * phase - 1, phase < 0.5 ? 1.0 : -1.0,
                                     4 * std::abs(phase - 0.5) - 1};
        const double envelope =
            std::min(1.0, static_cast<double>(index) / attack_samples) * std::pow(1 - done, 3);
        wave[index] = by_waveform[static_cast<std::size_t>(voice.wave)] * envelope;
        loudest = std::max(loudest, std::abs(wave[index]));
    }
    SoundClip clip{std::string(name_of(voice.event)), rate};
    clip.samples.reserve(wave.size());
    for (const double sample : wave)
        clip.samples.push_back(static_cast<std::int16_t>(sample / loudest * voice.peak * INT16_MAX));
    return clip;
}

std::size_t place_among_stock(std::string_view name) {
    const auto name_of_voice = [](const StockVoice& voice) { return name_of(voice.event); };
    return static_cast<std::size_t>(std::ranges::find(stock_voices, name, name_of_voice) -
                                    stock_voices.begin());
}

std::optional<std::size_t> sound_named(std::string_view name, const Presentation& presentation) {
    const auto own = std::ranges::find(presentation.sounds, name, &SoundClip::name);
    if (own != presentation.sounds.end()) return static_cast<std::size_t>(own - presentation.sounds.begin());
    if (!is_stock_sound(name)) return std::nullopt;
    return presentation.sounds.size() + place_among_stock(name);
}

}  // namespace

std::span<const SoundClip> stock_sounds() {
    static const auto clips = [] {
        std::array<SoundClip, stock_voices.size()> made;
        std::ranges::transform(stock_voices, made.begin(), synthesised);
        return made;
    }();
    return clips;
}

bool is_stock_sound(std::string_view name) {
    return place_among_stock(name) < stock_voices.size();
}

std::optional<EventSound> sound_of(const Event& event, const Presentation& presentation) {
    if (event.type == EventType::sound) {
        const auto number = sound_named(event.by, presentation);
        if (!number) return std::nullopt;
        return EventSound{*number, static_cast<float>(std::clamp(event.amount, 0, 100)) / 100, event.at2};
    }
    const EventKind& kind = kind_of(event.type);
    if (!is_stock_sound(kind.name)) return std::nullopt;
    auto number = sound_named(kind.name, presentation);
    if (kind.text_key == "weapon") {
        if (const auto own = sound_named(std::string(kind.name) + '_' + event.text, presentation))
            number = own;
    }
    return EventSound{*number, 1, kind.extent == EventExtent::cell ? event.at2 : event.at};
}

const SoundClip* sound_numbered(std::size_t number, const Presentation& presentation) {
    if (number < presentation.sounds.size()) return &presentation.sounds[number];
    number -= presentation.sounds.size();
    return number < stock_voices.size() ? &stock_sounds()[number] : nullptr;
}

}  // namespace rubble
