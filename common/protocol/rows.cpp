#include "common/protocol/rows.h"

#include "common/core/varint.h"

namespace rubble {

Rows rows_of(const View& view, const KindTable& table) {
    Rows rows{table.columns.size()};
    with_kind(table.number, [&](const auto& kind) {
        rows.numbers.reserve((view.*kind.list).size());
        rows.values.reserve((view.*kind.list).size() * rows.width);
        for (const auto& entity : view.*kind.list) {
            const std::span row = rows.add(number_of(entity, rows.numbers.size()));
            for (std::size_t i = 0; i < rows.width; ++i) {
                if (const auto field = table.columns[i].field) row[i] = kind.fields[*field].get(entity);
            }
        }
    });
    return rows;
}

void add_rows(const Rows& rows, const KindTable& table, View& view) {
    with_kind(table.number, [&](const auto& kind) {
        for (std::size_t row = 0; row < rows.numbers.size(); ++row) {
            auto& entity = (view.*kind.list).emplace_back();
            set_number(entity, rows.numbers[row]);
            for (std::size_t i = 0; i < rows.width; ++i) {
                if (const auto field = table.columns[i].field) kind.fields[*field].set(entity, rows[row][i]);
            }
        }
    });
}

Bytes encode_rows(const Rows& rows) {
    Bytes bytes;
    bytes.reserve(2 * rows.values.size());
    for (std::size_t i = 0; i < rows.numbers.size(); ++i) {
        std::span row = rows[i];
        while (!row.empty() && row.back() == 0) row = row.first(row.size() - 1);
        put_varint(bytes, rows.numbers[i]);
        put_varint(bytes, row.size());
        for (const std::int32_t value : row) put_signed_varint(bytes, value);
    }
    return bytes;
}

Rows decode_rows(ByteView bytes, std::size_t width, std::size_t max_rows) {
    Rows rows{width};
    for (VarintReader reader(bytes); !reader.done();) {
        if (rows.numbers.size() == max_rows) throw InputError("a list has more than {} entries", max_rows);
        const std::span row = rows.add(static_cast<std::uint32_t>(reader.next()));
        const std::uint64_t count = reader.next();
        if (count > width) throw InputError("a row has more values than its table has fields");
        for (std::int32_t& value : row.first(count)) value = reader.next_signed();
    }
    return rows;
}

}  // namespace rubble
