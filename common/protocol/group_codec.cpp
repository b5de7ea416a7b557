#include "common/protocol/group_codec.h"

#include "common/protocol/packed_blocks.h"
#include "common/protocol/packed_rows.h"
#include "common/protocol/view_codec.h"

namespace rubble {
namespace {

template <typename Coder>
View code_group(Coder& coder, GroupKey key, Tick tick, const View& bodies, Baselines baselines,
                std::span<const std::int64_t> gravities) {
    if (!is_debris(key.kind)) return code_rows(coder, key, tick, bodies, baselines);
    BlockProbabilities probabilities = block_priors();
    return code_blocks(coder, probabilities, {key, tick, baselines, gravities}, bodies);
}

/// Whether the bodies are just what splitting a view would put in this group.
bool is_whole_group(GroupKey key, const View& bodies, std::size_t seesaw_count) {
    if (key.kind == GroupKind::seesaws) {
        const std::size_t left = seesaw_count - std::min<std::size_t>(seesaw_count, first_member(key));
        return bodies == View{.seesaws = bodies.seesaws} &&
               bodies.seesaws.size() == std::min<std::size_t>(left, group_span(key.kind));
    }
    const auto repeats = [](const auto& list, auto number) {
        const auto same = [&](const auto& a, const auto& b) { return a.*number == b.*number; };
        return std::adjacent_find(list.begin(), list.end(), same) != list.end();
    };
    if (repeats(bodies.characters, &CharacterView::slot) || repeats(bodies.props, &PropView::id) ||
        repeats(bodies.projectiles, &ProjectileView::id)) {
        return false;
    }
    const std::map<GroupKey, View> groups = split_into_groups(bodies);
    return groups.empty() ? bodies == View()
                          : groups.begin()->first == key && groups.begin()->second == bodies;
}

}  // namespace

GroupCodec::GroupCodec(const MatchSetup& setup)
    : checker_(setup), seesaw_count_(setup.level->seesaws.size()), block_gravities_(block_gravities(setup)) {}

Bytes GroupCodec::encode(Encoding encoding, GroupKey key, const Sample& sample, Baselines baselines) const {
    if (encoding == Encoding::plain) {
        flat::Builder builder;
        return flat::finish(builder, write_view(builder, *sample.bodies));
    }
    RangeEncoder encoder;
    code_group(encoder, key, sample.tick, *sample.bodies, baselines, block_gravities_);
    return encoder.finish();
}

View GroupCodec::decode(Encoding encoding, GroupKey key, Tick tick, Baselines baselines,
                        ByteView bytes) const {
    View bodies;
    if (encoding == Encoding::plain) {
        const Bytes aligned(bytes.begin(), bytes.end());
        bodies = read_unchecked_view(flat::verified<fb::View>(aligned, "a group"));
    } else {
        RangeDecoder decoder(bytes);
        bodies = code_group(decoder, key, tick, {}, baselines, block_gravities_);
    }
    check(key, bodies);
    return bodies;
}

void GroupCodec::check(GroupKey key, const View& bodies) const {
    checker_.check_bodies(bodies);
    if (!is_whole_group(key, bodies, seesaw_count_)) throw InputError("a group holds others' bodies");
}

}  // namespace rubble
