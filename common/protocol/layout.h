#pragma once

#include <optional>
#include <string>
#include <vector>

#include "common/world/fields/kinds.h"

namespace rubble {

struct Column {
    std::string name;
    Unit unit = Unit::count;
    Predict predict = Predict::hold;
    /// The column's place in this build's table, if that has a field of this name and unit. A Layout fills it
    /// in.
    std::optional<std::size_t> field;

    bool operator==(const Column&) const = default;
};

struct KindTable {
    KindNumber number = KindNumber::characters;
    std::string name;
    std::uint32_t group_span = 0;
    std::vector<Column> columns;

    bool operator==(const KindTable&) const = default;
};

inline constexpr std::size_t max_kind_tables = 64;
inline constexpr std::size_t max_columns = 256;

/// The kinds and fields that one server or one recording has, which may be more or fewer than this build's.
class Layout {
public:
    /// This build's own.
    static const Layout& current();
    /// That of recording format 1, which carries no tables. It is only ever read.
    static const Layout& v1();

    /// Throws InputError if a kind comes twice, or is grouped otherwise than this build groups it.
    explicit Layout(std::vector<KindTable> tables, bool is_v1 = false);

    bool operator==(const Layout&) const = default;

    bool is_v1() const { return is_v1_; }
    const std::vector<KindTable>& tables() const { return tables_; }
    /// Null if it has no such kind, or this build has none.
    const KindTable* find(KindNumber number) const;

    /// The view as it would read back: without the kinds that this layout lacks, and with 0 in such fields.
    View restrict(View view) const;

private:
    std::vector<KindTable> tables_;
    bool is_v1_;
};

}  // namespace rubble
