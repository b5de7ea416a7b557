#include "common/protocol/layout.h"

#include <algorithm>

#include "common/core/error.h"

namespace rubble {

const Layout& Layout::current() {
    static const Layout layout = [] {
        std::vector<KindTable> tables;
        for_each_kind([&](const auto& kind) {
            tables.push_back({kind.number, std::string(kind.name), kind.group_span});
            for (const auto& field : kind.fields)
                tables.back().columns.push_back({std::string(field.name), field.unit, field.predict});
        });
        return Layout(std::move(tables));
    }();
    return layout;
}

Layout::Layout(std::vector<KindTable> tables, bool is_v1) : tables_(std::move(tables)), is_v1_(is_v1) {
    for (KindTable& table : tables_) {
        if (std::ranges::count(tables_, table.number, &KindTable::number) > 1)
            throw InputError("a kind has two tables");
        with_kind(table.number, [&](const auto& kind) {
            if (table.group_span != kind.group_span) throw InputError("{} are grouped otherwise", kind.name);
            for (Column& column : table.columns) {
                const auto found = std::ranges::find_if(kind.fields, [&](const auto& field) {
                    return field.name == column.name && field.unit == column.unit;
                });
                column.field.reset();
                if (found != kind.fields.end()) column.field = found - kind.fields.begin();
            }
        });
    }
}

const KindTable* Layout::find(KindNumber number) const {
    bool is_known = false;
    with_kind(number, [&](const auto& /*kind*/) { is_known = true; });
    const auto found = std::ranges::find(tables_, number, &KindTable::number);
    return is_known && found != tables_.end() ? &*found : nullptr;
}

View Layout::restrict(View view) const {
    for_each_kind([&](const auto& kind) {
        const KindTable* table = find(kind.number);
        if (table == nullptr) return (view.*kind.list).clear();
        for (std::size_t field = 0; field < kind.fields.size(); ++field) {
            if (std::ranges::count(table->columns, field, &Column::field) != 0) continue;
            for (auto& entity : view.*kind.list) kind.fields[field].set(entity, 0);
        }
    });
    return view;
}

}  // namespace rubble
