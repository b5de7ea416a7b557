#include "common/protocol/view_codec.h"

#include <algorithm>

#include "common/protocol/cue_codec.h"
#include "common/protocol/format_1.h"
#include "common/protocol/rows.h"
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

using RowLists = std::vector<flatbuffers::Offset<fb::Rows>>;

void write_rows(flat::Builder& builder, KindNumber kind, const Rows& rows, RowLists& lists) {
    const Bytes bytes = encode_rows(rows);
    if (!bytes.empty())
        lists.push_back(fb::CreateRowsDirect(builder, static_cast<std::uint32_t>(kind), &bytes));
}

flat::List<fb::Rows> write_entities(flat::Builder& builder, const View& view, const Layout& layout) {
    RowLists lists;
    for (const KindTable& table : layout.tables())
        write_rows(builder, table.number, rows_of(view, table), lists);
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
    // Characters that came from a snapshot have no names.
    if (view.characters.empty() || view.characters[0].name.empty()) return {};
    return flat::write_list(builder, view.characters, [&](const CharacterView& character) {
        return fb::CreateCharacterView(builder, character.slot, flat::write_text(builder, character.name));
    });
}

/// Characters that have only a slot and a name.
std::vector<CharacterView> read_roster(const fb::View& from) {
    return flat::read_list(from.characters(), max_characters, [](const fb::CharacterView& character) {
        return CharacterView{character.slot(), flat::read_text(character.name(), max_name_bytes)};
    });
}

void read_names(const fb::View& from, View& view) {
    std::vector<CharacterView> roster = read_roster(from);
    if (roster.empty()) return;
    if (!std::ranges::equal(roster, view.characters, {}, &CharacterView::slot, &CharacterView::slot))
        throw InputError("the names are not those of the characters");
    for (std::size_t i = 0; i < roster.size(); ++i) view.characters[i].name = std::move(roster[i].name);
}

View read_without_bodies(const fb::View& from) {
    const auto values = flat::read_list(from.values(), max_published_values, read_value);
    return {.tick = from.tick(),
            .edit_count = from.edit_count(),
            .round = read_round(from.round()),
            .values = {values.begin(), values.end()}};
}

}  // namespace

flatbuffers::Offset<fb::View> write_view(flat::Builder& builder, const View& view, const Layout& layout) {
    const auto round = write_round(builder, view.round);
    const auto names = write_names(builder, view);
    const auto bursts = flat::write_list(builder, view.bursts,
                                         [&](const auto& burst) { return write_burst(builder, burst); });
    const auto values = flat::write_list(builder, view.values, [&](const auto& entry) {
        return write_value(builder, entry.first, entry.second);
    });
    const auto entities = write_entities(builder, view, layout);
    const auto attributes = write_attribute_changes(builder, view.attributes.changes_since({}));
    const auto cues = flat::write_bytes(builder, cue_changes({}, view.cues));
    return fb::CreateView(builder, view.tick, view.edit_count, round, names, {}, {}, {}, bursts, values,
                          entities, attributes, cues);
}

flatbuffers::Offset<fb::View> write_rows_as_view(flat::Builder& builder, KindNumber kind, const Rows& rows) {
    RowLists lists;
    write_rows(builder, kind, rows, lists);
    const auto entities = lists.empty() ? flat::List<fb::Rows>() : builder.CreateVector(lists);
    fb::ViewBuilder view(builder);
    view.add_entities(entities);
    return view.Finish();
}

flatbuffers::Offset<fb::View> write_status(flat::Builder& builder, const View& status) {
    static const Layout no_entities{std::vector<KindTable>()};
    return write_view(builder, status, no_entities);
}

View read_status(const fb::View& from) {
    View status = read_without_bodies(from);
    status.characters = read_roster(from);
    return status;
}

View read_unchecked_view(const fb::View& from, const Layout& layout) {
    View view = read_without_bodies(from);
    view.bursts = flat::read_list(from.bursts(), max_debris_blocks, read_burst);
    if (layout.is_v1()) {
        v1::read_entities(from, view);
    } else {
        read_entities(from, layout, view);
        read_names(from, view);
        for (const AttributeChange& change : read_attribute_changes(from.attributes()))
            view.attributes.apply(change);
        apply_cue_changes(flat::read_bytes(from.cues()), view.cues);
    }
    return view;
}

flat::List<fb::KindTable> write_layout(flat::Builder& builder, const Layout& layout) {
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
    if (tables == nullptr) throw InputError("the field tables are missing");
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
