#include "common/protocol/v1/edits.h"

namespace rubble::v1 {

static_assert(static_cast<int>(fb::EditKind::MAX) == static_cast<int>(EditKind::restore));

bool can_hold(const Edit& edit) {
    return edit.kind <= EditKind::restore && edit.target == 0 && edit.numbers.empty();
}

flatbuffers::Offset<FlatEdits> write_edits(flat::Builder& builder, std::span<const Edit> edits) {
    return flat::write_list(builder, edits, [](const Edit& edit) {
        return fb::Edit(edit.at.x, edit.at.y, edit.radius_px, edit.layer,
                        static_cast<fb::EditKind>(edit.kind));
    });
}

std::vector<Edit> read_edits(const FlatEdits* edits) {
    constexpr std::size_t max_edits = 1 << 20;
    return flat::read_list(edits, max_edits, [](const fb::Edit& from) {
        if (from.kind() > fb::EditKind::MAX) throw InputError("an edit is of an unknown kind");
        return Edit{static_cast<EditKind>(from.kind()), {from.x(), from.y()}, from.radius(), from.layer()};
    });
}

}  // namespace rubble::v1
