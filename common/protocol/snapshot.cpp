#include "common/protocol/snapshot.h"

#include "common/core/varint.h"
#include "common/protocol/edit_codec.h"
#include "common/protocol/flat.h"
#include "schema/wire_generated.h"

namespace rubble {
namespace {

// A packed record starts with one byte: two flags, and the length unless it is long.
constexpr std::uint8_t key_follows = 0x80;
constexpr std::uint8_t ages_follow = 0x40;
constexpr std::uint8_t length_follows = 0x3F;
constexpr int kind_bits = 3;
constexpr std::uint32_t kind_follows = 7;

/// What FlatBuffers adds to a plain group: a table, a vtable, an offset and padding.
constexpr std::size_t plain_group_bytes = 40;

/// A record's head is coded against the record before it, and the first one's against this.
constexpr GroupRecord record_before_first{{GroupKind::characters, UINT32_MAX}};

void put_record_head(const GroupRecord& before, const GroupRecord& group, Bytes& out) {
    const std::uint32_t step = group.key.index - (group.key.kind == before.key.kind ? before.key.index : 0);
    const bool next_key = group.key.kind == before.key.kind && step == 1;
    const bool same_ages = group.ages == before.ages;
    const std::size_t length = group.bytes.size();
    out.push_back(static_cast<std::uint8_t>((next_key ? 0 : key_follows) | (same_ages ? 0 : ages_follow) |
                                            std::min<std::size_t>(length, length_follows)));
    if (!next_key) {
        const auto kind = static_cast<std::uint32_t>(group.key.kind);
        put_varint(out, std::uint64_t{step} << kind_bits | std::min(kind, kind_follows));
        if (kind >= kind_follows) put_varint(out, kind - kind_follows);
    }
    for (std::size_t n = 0; !same_ages && n < max_baselines && (n == 0 || group.ages[n - 1] != 0); ++n)
        out.push_back(group.ages[n]);
    if (length >= length_follows) put_varint(out, length - length_follows);
}

/// The bytes last until the next call.
const Bytes& pack_records(const std::vector<GroupRecord>& groups) {
    thread_local Bytes bytes;
    bytes.clear();
    const GroupRecord* before = &record_before_first;
    for (const GroupRecord& group : groups) {
        put_record_head(*before, group, bytes);
        bytes.insert(bytes.end(), group.bytes.begin(), group.bytes.end());
        before = &group;
    }
    return bytes;
}

GroupKey take_key(VarintReader& reader, GroupKey before) {
    const std::uint64_t step = reader.next();
    std::uint64_t number = step % (1 << kind_bits);
    if (number == kind_follows) number += reader.next();
    const auto kind = static_cast<GroupKind>(std::min<std::uint64_t>(number, UINT32_MAX));
    return {kind, static_cast<std::uint32_t>((step >> kind_bits) + (kind == before.kind ? before.index : 0))};
}

BaselineAges take_ages(VarintReader& reader) {
    BaselineAges ages{};
    for (std::size_t n = 0; n < max_baselines; ++n) {
        ages[n] = reader.take(1)[0];
        if (ages[n] == 0) break;
        if (ages[n] > max_baseline_age || (n > 0 && ages[n] <= ages[n - 1])) {
            throw InputError("a packed group's baselines are out of order or too old");
        }
    }
    return ages;
}

std::vector<GroupRecord> unpack_records(ByteView bytes) {
    std::vector<GroupRecord> groups;
    GroupRecord group = record_before_first;
    for (VarintReader reader(bytes); !reader.done();) {
        const std::uint8_t head = reader.take(1)[0];
        group.key = (head & key_follows) != 0 ? take_key(reader, group.key)
                                              : GroupKey{group.key.kind, group.key.index + 1};
        if ((head & ages_follow) != 0) group.ages = take_ages(reader);
        const std::uint64_t length = head & length_follows;
        group.bytes = reader.take(length + (length == length_follows ? reader.next() : 0));
        groups.push_back(group);
    }
    return groups;
}

std::int16_t ticks_after(Tick tick, Tick origin) {
    return static_cast<std::int16_t>(
        std::clamp<std::int64_t>(std::int64_t{tick} - origin, INT16_MIN, INT16_MAX));
}

}  // namespace

std::size_t added_bytes(const Snapshot& snapshot, const GroupRecord& group) {
    if (snapshot.encoding == Encoding::plain) return group.bytes.size() + plain_group_bytes;
    // This runs for every group of every client, so it keeps its buffer.
    thread_local Bytes head;
    head.clear();
    put_record_head(snapshot.groups.empty() ? record_before_first : snapshot.groups.back(), group, head);
    return head.size() + group.bytes.size();
}

std::size_t edit_bytes(const Snapshot& snapshot) {
    const std::vector<Edit>& edits = snapshot.header.edits;
    constexpr std::size_t padding_bytes = 8;
    if (edits.empty()) return 0;
    return encode_edits(edits).size() + padding_bytes;
}

Bytes encode_snapshot(const Snapshot& snapshot) {
    const SnapshotHeader& header = snapshot.header;
    thread_local flat::Builder builder(1280);
    builder.Clear();
    flat::ByteList packed;
    flat::List<fb::PlainGroup> plain;
    if (snapshot.encoding == Encoding::packed) {
        packed = builder.CreateVector(pack_records(snapshot.groups));
    } else {
        plain = flat::write_list(builder, snapshot.groups, [&](const GroupRecord& group) {
            return fb::CreatePlainGroup(builder, static_cast<fb::GroupKind>(group.key.kind), group.key.index,
                                        builder.CreateVector(group.bytes.data(), group.bytes.size()));
        });
    }
    const auto edit_records = flat::write_bytes(builder, encode_edits(header.edits));
    const InputTiming timing = header.timing.value_or(InputTiming());
    const fb::InputTiming offsets(ticks_after(timing.meant, header.tick),
                                  ticks_after(timing.came, header.tick));
    return flat::finish(builder,
                        fb::CreateSnapshot(builder, header.tick, header.edit_count, header.epoch, packed,
                                           header.timing ? &offsets : nullptr, plain, edit_records));
}

Snapshot decode_snapshot(ByteView bytes) {
    const auto& from = flat::verified<fb::Snapshot>(bytes, "a snapshot");
    Snapshot snapshot{{from.epoch(),
                       from.tick(),
                       from.edit_count(),
                       {},
                       decode_edits(flat::read_bytes(from.edit_records()))}};
    if (const auto* timing = from.timing()) {
        snapshot.header.timing = {from.tick() + timing->meant(), from.tick() + timing->came()};
    }
    if (from.packed() != nullptr) {
        snapshot.encoding = Encoding::packed;
        snapshot.groups = unpack_records(flat::read_bytes(from.packed()));
    } else {
        snapshot.groups = flat::read_list(from.groups(), bytes.size(), [](const fb::PlainGroup& group) {
            return GroupRecord{
                {static_cast<GroupKind>(group.kind()), group.index()}, {}, flat::read_bytes(group.bodies())};
        });
    }
    return snapshot;
}

}  // namespace rubble
