#include "common/protocol/edit_codec.h"

#include <algorithm>

#include "common/core/varint.h"
#include "common/protocol/setup_codec.h"

namespace rubble {
namespace {

constexpr std::size_t max_edit_records = 1 << 20;
/// Assets are compressed, so a short message could otherwise stand for a great many.
constexpr std::size_t max_asset_records = 256;

Edit decode_edit(ByteView record) {
    VarintReader reader(record);
    Edit edit{.kind = static_cast<EditKind>(std::min<std::uint64_t>(reader.next(), UINT8_MAX))};
    // World::apply() ignores an edit that is out of range.
    edit.at = {reader.next_signed(), reader.next_signed()};
    edit.radius_px = reader.next_signed();
    if (reader.done() && edit.kind != EditKind::add_assets) return edit;
    edit.layer = static_cast<std::uint16_t>(reader.next());
    edit.target = static_cast<EntityId>(reader.next());
    for (std::uint64_t left = reader.next(); left > 0; --left) edit.numbers.push_back(reader.next_signed());
    if (edit.kind == EditKind::add_assets)
        edit.assets = std::make_shared<const Assets>(decode_assets(reader.rest()));
    return edit;
}

}  // namespace

Bytes encode_edits(std::span<const Edit> edits) {
    Bytes bytes;
    Bytes record;
    for (const Edit& edit : edits) {
        record.clear();
        put_varint(record, static_cast<std::uint8_t>(edit.kind));
        for (const int value : {edit.at.x, edit.at.y, edit.radius_px}) put_signed_varint(record, value);
        if (edit.layer != 0 || edit.target != 0 || !edit.numbers.empty() || edit.assets) {
            put_varint(record, edit.layer);
            put_varint(record, edit.target);
            put_varint(record, edit.numbers.size());
        }
        for (const std::int32_t number : edit.numbers) put_signed_varint(record, number);
        if (edit.assets) std::ranges::copy(encode_assets(*edit.assets), std::back_inserter(record));
        put_varint(bytes, record.size());
        bytes.insert(bytes.end(), record.begin(), record.end());
    }
    return bytes;
}

std::vector<Edit> decode_edits(ByteView bytes) {
    std::vector<Edit> edits;
    std::size_t with_assets = 0;
    for (VarintReader reader(bytes); !reader.done();) {
        if (edits.emplace_back(decode_edit(reader.take(reader.next()))).assets) ++with_assets;
        if (edits.size() > max_edit_records || with_assets > max_asset_records)
            throw InputError("there are too many edits");
    }
    return edits;
}

}  // namespace rubble
