#include "common/protocol/snapshot.h"

#include "common/protocol/world_codec.h"
#include "schema/wire_generated.h"

namespace rubble {
namespace {

// A packed record starts with one byte: two flags, and the length unless it is long.
constexpr std::uint8_t key_follows = 0x80;
constexpr std::uint8_t ages_follow = 0x40;
constexpr std::uint8_t length_follows = 0x3F;
constexpr int kind_bits = 3;

/// Its table, its table's layout, its place in the list, and padding.
constexpr std::size_t plain_group_bytes = 40;

/// What the first record of a message is told apart from.
constexpr GroupRecord record_before_first{{GroupKind::characters, UINT32_MAX}};

static_assert(sizeof(fb::Edit) == edit_bytes);
static_assert(static_cast<int>(fb::GroupKind::MAX) == static_cast<int>(last_group_kind));

void put_varint(std::uint64_t value, auto put) {
    for (; value >= 0x80; value >>= 7) put(static_cast<std::uint8_t>(value | 0x80));
    put(static_cast<std::uint8_t>(value));
}

void put_record_head(const GroupRecord& before, const GroupRecord& group, auto put) {
    const std::uint32_t step = group.key.index - (group.key.kind == before.key.kind ? before.key.index : 0);
    const bool next_key = group.key.kind == before.key.kind && step == 1;
    const bool same_ages = group.ages == before.ages;
    const std::size_t length = group.bytes.size();
    put(static_cast<std::uint8_t>((next_key ? 0 : key_follows) | (same_ages ? 0 : ages_follow) |
                                  std::min<std::size_t>(length, length_follows)));
    if (!next_key)
        put_varint(std::uint64_t{step} << kind_bits | static_cast<std::uint8_t>(group.key.kind), put);
    for (std::size_t n = 0; !same_ages && n < max_baselines && (n == 0 || group.ages[n - 1] != 0); ++n)
        put(group.ages[n]);
    if (length >= length_follows) put_varint(length - length_follows, put);
}

Bytes pack_records(const std::vector<GroupRecord>& groups) {
    Bytes bytes;
    const GroupRecord* before = &record_before_first;
    for (const GroupRecord& group : groups) {
        put_record_head(*before, group, [&](std::uint8_t byte) { bytes.push_back(byte); });
        bytes.insert(bytes.end(), group.bytes.begin(), group.bytes.end());
        before = &group;
    }
    return bytes;
}

ByteView take_record_bytes(ByteView& rest, std::uint64_t count) {
    if (count > rest.size()) throw InputError("a packed group is cut short");
    const ByteView taken = rest.first(count);
    rest = rest.subspan(count);
    return taken;
}

std::uint64_t take_varint(ByteView& rest) {
    std::uint64_t value = 0;
    for (int shift = 0; shift < 35; shift += 7) {
        const std::uint64_t byte = take_record_bytes(rest, 1)[0];
        value |= (byte & 0x7F) << shift;
        if (byte < 0x80) return value;
    }
    throw InputError("a packed group has too long a number");
}

BaselineAges take_ages(ByteView& rest) {
    BaselineAges ages{};
    for (std::size_t n = 0; n < max_baselines; ++n) {
        ages[n] = take_record_bytes(rest, 1)[0];
        if (ages[n] == 0) break;
        if (ages[n] > max_baseline_age || (n > 0 && ages[n] <= ages[n - 1])) {
            throw InputError("a packed group's baselines are out of order or too old");
        }
    }
    return ages;
}

std::vector<GroupRecord> unpack_records(ByteView rest) {
    std::vector<GroupRecord> groups;
    GroupRecord group = record_before_first;
    while (!rest.empty()) {
        const std::uint8_t head = take_record_bytes(rest, 1)[0];
        const std::uint64_t step =
            (head & key_follows) != 0 ? take_varint(rest) : 1 << kind_bits | static_cast<int>(group.key.kind);
        const auto kind = static_cast<GroupKind>(step % (1 << kind_bits));
        group.key = {kind, static_cast<std::uint32_t>((step >> kind_bits) +
                                                      (kind == group.key.kind ? group.key.index : 0))};
        if ((head & ages_follow) != 0) group.ages = take_ages(rest);
        const std::uint64_t length = head & length_follows;
        group.bytes = take_record_bytes(rest, length + (length == length_follows ? take_varint(rest) : 0));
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
    std::size_t bytes = group.bytes.size();
    if (snapshot.encoding == Encoding::plain) return bytes + plain_group_bytes;
    put_record_head(snapshot.groups.empty() ? record_before_first : snapshot.groups.back(), group,
                    [&](std::uint8_t) { ++bytes; });
    return bytes;
}

Bytes encode_snapshot(const Snapshot& snapshot) {
    const SnapshotHeader& header = snapshot.header;
    flat::Builder builder(1280);
    flatbuffers::Offset<flatbuffers::Vector<std::uint8_t>> packed;
    flatbuffers::Offset<flatbuffers::Vector<flatbuffers::Offset<fb::PlainGroup>>> plain;
    if (snapshot.encoding == Encoding::packed) {
        packed = builder.CreateVector(pack_records(snapshot.groups));
    } else {
        plain = flat::write_list(builder, snapshot.groups, [&](const GroupRecord& group) {
            return fb::CreatePlainGroup(builder, static_cast<fb::GroupKind>(group.key.kind), group.key.index,
                                        builder.CreateVector(group.bytes.data(), group.bytes.size()));
        });
    }
    const auto edits = write_edits(builder, header.edits);
    const InputTiming timing = header.timing.value_or(InputTiming());
    const fb::InputTiming offsets(ticks_after(timing.meant, header.tick),
                                  ticks_after(timing.came, header.tick));
    return flat::finish(builder,
                        fb::CreateSnapshot(builder, header.tick, header.edit_count, header.epoch, packed,
                                           header.timing ? &offsets : nullptr, edits, plain));
}

Snapshot decode_snapshot(ByteView bytes) {
    const auto& from = flat::verified<fb::Snapshot>(bytes, "a snapshot");
    Snapshot snapshot{{from.epoch(), from.tick(), from.edit_count(), {}, read_edits(from.edits())}};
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
    // A later version may have more kinds.
    std::erase_if(snapshot.groups, [](const GroupRecord& group) { return group.key.kind > last_group_kind; });
    return snapshot;
}

}  // namespace rubble
