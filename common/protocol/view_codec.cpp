#include "common/protocol/view_codec.h"

#include <algorithm>

#include "common/protocol/rows.h"
#include "common/protocol/v1/entities.h"
#include "common/protocol/value_codec.h"
#include "common/world/limits.h"

namespace rubble {
namespace {

/// ViewChecker has the exact limits. This one only keeps a hostile buffer from costing much to read.
constexpr std::size_t max_read_text_bytes = 1024;

auto write_burst(flat::Builder& builder, const BurstView& from) {
    const auto blocks = flat::write_list(builder, from.blocks, [](const BlockView& block) {
        return fb::BlockView(block.x, block.y, block.angle, block.part);
    });
    return fb::CreateBurstView(builder, from.id, from.layer, from.tile_kind, from.born, blocks);
}

BurstView read_burst(const fb::BurstView& from) {
    return {from.id(), from.layer(), from.tile_kind(), from.born(),
            flat::read_list(from.blocks(), max_blocks_per_side * max_blocks_per_side,
                            [](const fb::BlockView& block) {
                                return BlockView{block.x(), block.y(), block.angle(), block.part()};
                            })};
}

flatbuffers::Offset<fb::RoundView> write_round(flat::Builder& builder, const RoundView& from) {
    if (from == RoundView()) return {};
    const auto winner = flat::write_text(builder, from.winner);
    const auto scores = flat::write_list(builder, from.team_scores, [](int score) { return score; });
    return fb::CreateRoundView(builder, from.number, from.over, from.ends_at, winner, from.wind, scores);
}

RoundView read_round(const fb::RoundView* from) {
    if (from == nullptr) return {};
    RoundView round{from->number(), from->over(), from->ends_at(),
                    flat::read_text(from->winner(), max_read_text_bytes), from->wind()};
    if (const auto* scores = from->team_scores()) round.team_scores.assign(scores->begin(), scores->end());
    return round;
}

flat::List<fb::Rows> write_entities(flat::Builder& builder, const View& view, const Layout& layout) {
    std::vector<flatbuffers::Offset<fb::Rows>> lists;
    for (const KindTable& table : layout.tables()) {
        const Bytes rows = encode_rows(rows_of(view, table));
        if (!rows.empty())
            lists.push_back(fb::CreateRowsDirect(builder, static_cast<std::uint32_t>(table.number), &rows));
    }
    return lists.empty() ? flat::List<fb::Rows>() : builder.CreateVector(lists);
}

void read_entities(const fb::View& from, const Layout& layout, View& view) {
    for (const fb::Rows* list :
         flat::read_list(from.entities(), max_kind_tables, [](const auto& one) { return &one; })) {
        const KindTable* table = layout.find(static_cast<KindNumber>(list->kind()));
        if (table == nullptr) continue;
        with_kind(table->number, [&](const auto& kind) {
            const std::size_t room = kind.max_count - (view.*kind.list).size();
            add_rows(decode_rows(flat::read_bytes(list->rows()), table->columns.size(), room), *table, view);
        });
    }
}

flat::List<fb::CharacterView> write_names(flat::Builder& builder, const View& view) {
    // A group's characters have none.
    if (view.characters.empty() || view.characters[0].name.empty()) return {};
    return flat::write_list(builder, view.characters, [&](const CharacterView& character) {
        return fb::CreateCharacterView(builder, character.slot, flat::write_text(builder, character.name));
    });
}

void read_names(const fb::View& from, View& view) {
    View named;
    v1::read_entities(from, named);
    if (named.characters.empty()) return;
    if (!std::ranges::equal(named.characters, view.characters, {}, &CharacterView::slot,
                            &CharacterView::slot))
        throw InputError("the names are not those of the characters");
    for (std::size_t i = 0; i < named.characters.size(); ++i)
        view.characters[i].name = std::move(named.characters[i].name);
}

}  // namespace

flatbuffers::Offset<fb::View> write_view(flat::Builder& builder, const View& view, const Layout& layout) {
    const auto round = write_round(builder, view.round);
    const v1::EntityLists lists =
        layout.is_v1() ? v1::write_entities(builder, view) : v1::EntityLists{write_names(builder, view)};
    const auto bursts = flat::write_list(builder, view.bursts,
                                         [&](const auto& burst) { return write_burst(builder, burst); });
    const auto values = flat::write_list(builder, view.values, [&](const auto& entry) {
        return write_value(builder, entry.first, entry.second);
    });
    flat::List<fb::Rows> entities;
    flat::List<fb::AttributeChange> attributes;
    if (!layout.is_v1()) {
        entities = write_entities(builder, view, layout);
        attributes = write_attribute_changes(builder, view.attributes.changes_since({}));
    }
    return fb::CreateView(builder, view.tick, view.edit_count, round, lists.characters, lists.seesaws,
                          lists.props, lists.projectiles, bursts, values, entities, attributes);
}

View read_unchecked_view(const fb::View& from, const Layout& layout) {
    const auto values = flat::read_list(from.values(), max_published_values, read_value);
    View view{.tick = from.tick(),
              .edit_count = from.edit_count(),
              .round = read_round(from.round()),
              .bursts = flat::read_list(from.bursts(), max_debris_blocks, read_burst),
              .values = {values.begin(), values.end()}};
    if (layout.is_v1()) {
        v1::read_entities(from, view);
    } else {
        read_entities(from, layout, view);
        read_names(from, view);
        for (const AttributeChange& change : read_attribute_changes(from.attributes()))
            view.attributes.apply(change);
    }
    return view;
}

flat::List<fb::KindTable> write_layout(flat::Builder& builder, const Layout& layout) {
    if (layout.is_v1()) return {};
    return flat::write_list(builder, layout.tables(), [&](const KindTable& table) {
        const auto name = builder.CreateString(table.name);
        const auto fields = flat::write_list(builder, table.columns, [&](const Column& column) {
            return fb::CreateFieldDirect(builder, column.name.c_str(), static_cast<std::uint8_t>(column.unit),
                                         static_cast<std::uint8_t>(column.predict));
        });
        return fb::CreateKindTable(builder, static_cast<std::uint32_t>(table.number), name,
                                   static_cast<std::uint8_t>(table.group_span), fields);
    });
}

Layout read_layout(const flatbuffers::Vector<flatbuffers::Offset<fb::KindTable>>* tables) {
    if (tables == nullptr) return Layout::v1();
    const auto read_column = [](const fb::Field& field) {
        if (field.predict() > static_cast<int>(Predict::rare))
            throw InputError("a field has an unknown prediction");
        return Column{flat::read_text(field.name(), max_name_bytes), static_cast<Unit>(field.unit()),
                      static_cast<Predict>(field.predict())};
    };
    return Layout(flat::read_list(tables, max_kind_tables, [&](const fb::KindTable& table) {
        return KindTable{static_cast<KindNumber>(table.kind()), flat::read_text(table.name(), max_name_bytes),
                         table.group_span(), flat::read_list(table.fields(), max_columns, read_column)};
    }));
}

}  // namespace rubble
