#include "common/protocol/group_codec.h"

#include "common/protocol/packed_blocks.h"
#include "common/protocol/view_codec.h"

namespace rubble {
namespace {

/// What a datagram leaves for one plain group, after the snapshot's header and the group's own.
constexpr std::size_t max_plain_group_bytes = 1040;

/// A kind's span is fixed by the protocol while its table grows, so a full group with nearly every field at
/// the end of its range can outgrow a datagram. It then goes without its last fields, which a client reads as
/// 0.
Bytes plain_rows(GroupKind kind, const Rows& rows) {
    flat::Builder builder;
    Bytes bytes = flat::finish(builder, write_rows_as_view(builder, kind, rows));
    if (bytes.size() <= max_plain_group_bytes) return bytes;
    Rows narrower{rows.width - 1};
    for (std::size_t row = 0; row < rows.numbers.size(); ++row)
        std::ranges::copy(rows[row].first(narrower.width), narrower.add(rows.numbers[row]).begin());
    return plain_rows(kind, narrower);
}

/// Whether the bodies are just what splitting a view would put in this group.
bool is_whole_group(GroupKey key, const View& bodies, std::size_t seesaw_count) {
    if (key.kind == GroupKind::seesaws) {
        const std::size_t left = seesaw_count - std::min<std::size_t>(seesaw_count, first_member(key));
        return bodies == View{.seesaws = bodies.seesaws} &&
               bodies.seesaws.size() == std::min<std::size_t>(left, group_span(key.kind));
    }
    bool repeats = false;
    with_kind(key.kind, [&](const auto& kind) {
        const auto same = [](const auto& a, const auto& b) { return number_of(a, 0) == number_of(b, 0); };
        repeats = std::ranges::adjacent_find(bodies.*kind.list, same) != (bodies.*kind.list).end();
    });
    if (repeats) return false;
    bool is_whole = bodies == View();
    for_each_group(bodies, [&](GroupKey its_key, const View& group) {
        is_whole = is_whole || (its_key == key && group == bodies);
    });
    return is_whole;
}

}  // namespace

GroupCodec::GroupCodec(const MatchSetup& setup, Layout layout)
    : layout_(std::move(layout)),
      checker_(setup),
      seesaw_count_(setup.level->seesaws.size()),
      block_gravities_(block_gravities(setup)) {}

template <typename Coder>
View GroupCodec::code_burst(Coder& coder, GroupKey key, Tick tick, const View& bodies,
                            Baselines baselines) const {
    BlockProbabilities probabilities = block_priors();
    return code_blocks(coder, probabilities, {key, tick, baselines, block_gravities_}, bodies);
}

Bytes GroupCodec::encode_burst(Encoding encoding, GroupKey key, const Sample& sample,
                               Baselines baselines) const {
    if (encoding == Encoding::plain) {
        flat::Builder builder;
        return flat::finish(builder, write_view(builder, *sample.bodies, layout_));
    }
    RangeEncoder encoder;
    code_burst(encoder, key, sample.tick, *sample.bodies, baselines);
    return encoder.finish();
}

Rows GroupCodec::rows_of(GroupKind kind, const View& bodies) const {
    return rubble::rows_of(bodies, *layout_.find(kind));
}

RowBaselines GroupCodec::rows_of(GroupKind kind, Tick tick, Baselines baselines) const {
    RowBaselines rows;
    if (!baselines.empty()) rows.last = rows_of(kind, *baselines[0].bodies);
    if (baselines.size() > 1) {
        rows.earlier = rows_of(kind, *baselines[1].bodies);
        rows.gap = baselines[0].tick - baselines[1].tick;
        rows.age = tick - baselines[0].tick;
    }
    return rows;
}

Bytes GroupCodec::encode_entities(Encoding encoding, GroupKey key, const MemberRows& rows,
                                  const MemberBaselines& baselines) const {
    const KindTable& table = *layout_.find(key.kind);
    if (encoding == Encoding::packed) return pack_rows(table, rows, baselines);
    Rows listed{table.columns.size()};
    // A seesaw's number is its place in the group.
    const auto first = static_cast<std::uint32_t>(key.kind == GroupKind::seesaws ? 0 : first_member(key));
    for (Members left = rows.members; left != 0; left &= left - 1) {
        const int n = std::countr_zero(left);
        std::copy_n(rows.rows[n], listed.width, listed.add(first + n).begin());
    }
    return plain_rows(key.kind, listed);
}

View GroupCodec::decode(Encoding encoding, GroupKey key, Tick tick, Baselines baselines,
                        ByteView bytes) const {
    View bodies;
    if (encoding == Encoding::plain) {
        const Bytes aligned(bytes.begin(), bytes.end());
        bodies = read_unchecked_view(flat::verified<fb::View>(aligned, "a group"), layout_);
    } else if (is_debris(key.kind)) {
        RangeDecoder decoder(bytes);
        bodies = code_burst(decoder, key, tick, {}, baselines);
    } else {
        const KindTable& table = *layout_.find(key.kind);
        const RowBaselines before = rows_of(key.kind, tick, baselines);
        add_rows(unpack_rows(bytes, table, key.index, before.by_member(table.group_span)), table, bodies);
    }
    check(key, bodies);
    return bodies;
}

void GroupCodec::check(GroupKey key, const View& bodies) const {
    checker_.check_bodies(bodies);
    if (!is_whole_group(key, bodies, seesaw_count_)) throw InputError("a group holds others' bodies");
}

}  // namespace rubble
