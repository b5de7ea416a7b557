// The packed codec. The input is a run of records: a kind, a mask of baselines, a length and that many bytes.
// Whatever decodes becomes a baseline, and must encode to something that decodes to the same.
#include <cstdlib>
#include <deque>

#include "common/core/error.h"
#include "common/protocol/group_codec.h"
#include "tests/support/restless_view.h"

namespace rubble {
namespace {

using SamplesByGroup = std::map<GroupKey, std::deque<Sample>>;

constexpr Tick first_fuzzed_tick = 200;

/// Bursts in flight, creeping and at rest, and some of each other kind.
SamplesByGroup honest_samples() {
    SamplesByGroup samples;
    RestlessView views(3, 0.02);
    for (int i = 0; i < 45; ++i) {
        for (auto& [key, bodies] : split_into_groups(views.next())) {
            samples[key].push_front(
                {first_fuzzed_tick - 90 + 2 * i, std::make_shared<const View>(std::move(bodies))});
        }
    }
    return samples;
}

void fuzz_groups(ByteView rest) {
    static const GroupCodec codec(codec_setup());
    static const SamplesByGroup honest = honest_samples();
    SamplesByGroup samples = honest;
    for (Tick tick = first_fuzzed_tick; rest.size() >= 3; ++tick) {
        auto& [key, past] = *std::next(samples.begin(), rest[0] % std::ssize(samples));
        std::vector<Sample> baselines;
        for (std::size_t n = 0; n < std::min<std::size_t>(8, past.size()) && baselines.size() < max_baselines;
             ++n) {
            if ((rest[1] >> n & 1) != 0 && tick - past[n].tick <= max_baseline_age)
                baselines.push_back(past[n]);
        }
        const ByteView bytes = rest.subspan(3, std::min<std::size_t>(rest[2], rest.size() - 3));
        rest = rest.subspan(3 + bytes.size());
        Sample sample{tick};
        try {
            sample.bodies =
                std::make_shared<const View>(codec.decode(Encoding::packed, key, tick, baselines, bytes));
        } catch (const InputError&) {
            continue;
        }
        for (const Encoding encoding : {Encoding::plain, Encoding::packed}) {
            const Bytes again = encode_group(codec, encoding, key, sample, baselines);
            if (codec.decode(encoding, key, tick, baselines, again) != *sample.bodies) std::abort();
        }
        if (has_bodies(*sample.bodies)) past.push_front(sample);
    }
}

}  // namespace
}  // namespace rubble

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    rubble::fuzz_groups({data, size});
    return 0;
}
