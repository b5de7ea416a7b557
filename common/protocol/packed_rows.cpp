#include "common/protocol/packed_rows.h"

#include "common/protocol/packed_members.h"

namespace rubble {
namespace {

/// How a column is predicted, and how likely it is thought to differ from that.
enum class Column : std::uint8_t { steady, restless, moving };

/// Each of these names a body's columns, in the wire's order.
void for_columns(CharacterView& body, auto visit) {
    MoveState& state = body.state;
    visit(Column::moving, state.centre.x, state.centre.y);
    visit(Column::restless, state.remainder.x, state.remainder.y, state.velocity.y, body.aim);
    visit(Column::steady, state.velocity.x, state.grounded, state.frozen, state.support, state.anchor.x,
          state.anchor.y, body.move, body.weapon, body.alive, body.health, body.team, body.score,
          body.deaths);
}

void for_columns(SeesawView& body, auto visit) {
    visit(Column::moving, body.pose.x, body.pose.y, body.pose.angle);
    visit(Column::restless, body.speed);
    visit(Column::steady, body.velocity.x, body.velocity.y);
}

void for_columns(ProjectileView& body, auto visit) {
    visit(Column::moving, body.position.x, body.position.y);
    visit(Column::restless, body.heading);
    visit(Column::steady, body.weapon);
}

void for_columns(PropView& body, auto visit) {
    visit(Column::moving, body.pose.x, body.pose.y, body.pose.angle);
    visit(Column::steady, body.kind, body.definition, body.size.x, body.size.y, body.health);
}

constexpr std::size_t max_columns = 19;
using Row = std::array<std::int32_t, max_columns>;

std::int32_t column_value(auto value) {
    return static_cast<std::int32_t>(value);
}

template <typename Body>
Row row_of(Body body) {
    Row row{};
    std::size_t next = 0;
    for_columns(body, [&](Column, auto&... values) { ((row[next++] = column_value(values)), ...); });
    return row;
}

/// A body's slot or id. A seesaw has only its place in the list.
template <typename Body>
auto* number_in(Body& body) {
    if constexpr (requires { body.slot; }) {
        return &body.slot;
    } else if constexpr (requires { body.id; }) {
        return &body.id;
    } else {
        return static_cast<std::uint32_t*>(nullptr);
    }
}

/// A group's bodies, by their number within it.
template <typename Body>
class Rows {
public:
    Rows() = default;
    Rows(const std::vector<Body>& bodies, std::uint32_t span) : bodies_(bodies) {
        for (std::size_t i = 0; i < bodies.size(); ++i) {
            const auto* number = number_in(bodies[i]);
            members_ |= Members{1} << (number != nullptr ? *number % span : i);
        }
    }

    Members members() const { return members_; }
    std::optional<Row> operator[](std::uint32_t n) const {
        const auto place = place_among(members_, n);
        return place ? std::optional(row_of(bodies_[*place])) : std::nullopt;
    }

private:
    std::span<const Body> bodies_;
    Members members_ = 0;
};

struct RowProbabilities {
    Probability unchanged = even_probability;
    /// For code_signed(), by column.
    std::array<std::array<Probability, 6>, max_columns> columns{};
};

template <typename Body>
RowProbabilities row_priors() {
    RowProbabilities probabilities;
    std::size_t next = 0;
    Body body;
    for_columns(body, [&](Column column, auto&... values) {
        const Probability exact = column == Column::steady ? 3840 : even_probability;
        for (std::size_t i = 0; i < sizeof...(values); ++i) {
            probabilities.columns[next++] = {exact, even_probability, 1024, 1024, 1024, 640};
        }
    });
    return probabilities;
}

/// What a row is predicted from.
struct RowPast {
    Row last{};
    std::optional<Row> earlier;
    /// The ticks from `earlier` to `last`, and from there to now.
    std::int64_t gap = 1;
    std::int64_t age = 0;

    std::uint32_t predict(Column column, std::size_t i) const {
        if (column != Column::moving || !earlier) return last[i];
        return static_cast<std::uint32_t>(last[i] + (std::int64_t{last[i]} - (*earlier)[i]) * age / gap);
    }
};

template <typename Body, typename Coder>
Body code_row(Coder& coder, RowProbabilities& probabilities, const RowPast& past, const Row& row) {
    const bool changed = coder.bit(probabilities.unchanged, row != past.last);
    Body body;
    std::size_t i = 0;
    const auto code_value = [&](Column column, auto& value) {
        std::uint32_t bits = past.last[i];
        if (changed) {
            const std::uint32_t guess = past.predict(column, i);
            bits = guess +
                   code_signed(coder, probabilities.columns[i], static_cast<std::int32_t>(row[i] - guess));
        }
        value = static_cast<std::remove_reference_t<decltype(value)>>(bits);
        ++i;
    };
    for_columns(body, [&](Column column, auto&... values) { (code_value(column, values), ...); });
    return body;
}

template <typename Body, typename Coder>
View code_list(Coder& coder, std::vector<Body> View::*list, GroupKey key, Tick tick, const View& bodies,
               Baselines baselines) {
    const std::uint32_t span = group_span(key.kind);
    const auto rows_at = [&](std::size_t i) {
        return i < baselines.size() ? Rows<Body>(*baselines[i].bodies.*list, span) : Rows<Body>();
    };
    const Rows<Body> now(bodies.*list, span);
    const Rows<Body> last = rows_at(0);
    const Rows<Body> earlier = rows_at(1);
    const Members members = code_members(coder, span, last.members(), now.members());

    RowProbabilities probabilities = row_priors<Body>();
    View result;
    Row neighbour{};
    for (std::uint32_t n = 0; n < span; ++n) {
        if (!place_among(members, n)) continue;
        RowPast past{last[n].value_or(neighbour)};
        if (place_among(last.members() & earlier.members(), n)) {
            past = {past.last, earlier[n], baselines[0].tick - baselines[1].tick, tick - baselines[0].tick};
        }
        Body body = code_row<Body>(coder, probabilities, past, now[n].value_or(Row()));
        if (auto* number = number_in(body)) *number = first_member(key) + n;
        neighbour = row_of(body);
        (result.*list).push_back(std::move(body));
    }
    return result;
}

}  // namespace

template <typename Coder>
View code_rows(Coder& coder, GroupKey key, Tick tick, const View& bodies, Baselines baselines) {
    switch (key.kind) {
        case GroupKind::characters: return code_list(coder, &View::characters, key, tick, bodies, baselines);
        case GroupKind::seesaws: return code_list(coder, &View::seesaws, key, tick, bodies, baselines);
        case GroupKind::projectiles:
            return code_list(coder, &View::projectiles, key, tick, bodies, baselines);
        default: return code_list(coder, &View::props, key, tick, bodies, baselines);
    }
}

template View code_rows(RangeEncoder&, GroupKey, Tick, const View&, Baselines);
template View code_rows(RangeDecoder&, GroupKey, Tick, const View&, Baselines);

}  // namespace rubble
