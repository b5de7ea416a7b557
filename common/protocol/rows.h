#pragma once

#include <span>
#include <vector>

#include "common/core/bytes.h"
#include "common/protocol/layout.h"

// Both encodings see an entity as a row of whole numbers, and know nothing else of its kind.
namespace rubble {

/// Entities of one kind, with a value for each column of a KindTable.
struct Rows {
    std::size_t width = 0;
    /// A slot, an id or a place in the list, for each.
    std::vector<std::uint32_t> numbers;
    std::vector<std::int32_t> values;

    bool operator==(const Rows&) const = default;

    std::span<const std::int32_t> operator[](std::size_t row) const {
        return std::span(values).subspan(row * width, width);
    }
    /// Appends a row of zeros. The span is valid until the next call.
    std::span<std::int32_t> add(std::uint32_t number) {
        numbers.push_back(number);
        values.resize(values.size() + width);
        return std::span(values).last(width);
    }
};

/// A column that this build does not know is 0.
Rows rows_of(const View& view, const KindTable& table);
/// Appends them to their list. Columns that this build does not know are dropped.
void add_rows(const Rows& rows, const KindTable& table, View& view);

/// The plain encoding, as schema/view.fbs describes it.
Bytes encode_rows(const Rows& rows);
/// Throws InputError, also past `max_rows`.
Rows decode_rows(ByteView bytes, std::size_t width, std::size_t max_rows);

}  // namespace rubble
