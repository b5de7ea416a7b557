#include <algorithm>

#include <fmt/format.h>

#include "common/core/polygon.h"
#include "server/content/level/bodies.h"
#include "server/content/level/object_steps.h"

namespace rubble {
namespace {

/// Box2D makes a contact for each pair of parts whose boxes overlap. This many are about 190 crates on a
/// spot.
constexpr std::int64_t spare_contacts = 16'384;
/// What close packing takes.
constexpr std::int64_t contacts_per_part = 8;
constexpr std::size_t most_named = 4;

struct Heaped {
    std::size_t prop = 0;
    Rect bounds;
    std::vector<Rect> parts;
    std::int64_t contacts = 0;
};

std::vector<Heaped> moving_props(const Level& level) {
    std::vector<Heaped> props;
    for (const PlacedBody& body : placed_bodies(level)) {
        if (body.holder != JointHolder::prop) continue;
        const EntityKind* kind = level.kind_of(level.props[body.index]);
        if (kind != nullptr && kind->body != KindBody::dynamic) continue;
        Heaped& prop = props.emplace_back(Heaped{body.index, body.bounds});
        for (const Polygon& part : body.parts) prop.parts.push_back(bounds_of(part));
    }
    return props;
}

/// An extracted level no longer knows where its props were written.
Origin origin_of_prop(const LevelDraft& draft, std::size_t prop) {
    if (const auto known = draft.prop_origins.find(prop); known != draft.prop_origins.end())
        return known->second;
    return {draft.origin.file, 0, fmt::format("prop {} {}", prop, in_quotes(draft.level.props[prop].name))};
}

[[noreturn]] void fail_at_heap(const LevelDraft& draft, const std::vector<Heaped>& props) {
    const Heaped& worst = *std::ranges::max_element(props, {}, &Heaped::contacts);
    std::vector<std::string> names;
    std::size_t others = 0;
    for (const Heaped& prop : props) {
        if (&prop == &worst || !overlap(prop.bounds, worst.bounds) || ++others > most_named) continue;
        const Origin origin = origin_of_prop(draft, prop.prop);
        const std::string& name = draft.level.props[prop.prop].name;
        const bool says_name = name.empty() || origin.subject.ends_with('"');
        names.push_back(fmt::format("{}{}{}", origin.subject,
                                    says_name ? "" : fmt::format(" {}", in_quotes(name)),
                                    origin.line > 0 ? fmt::format(" on line {}", origin.line) : ""));
    }
    const Pixel spot = rounded(draft.level.props[worst.prop].centre);
    origin_of_prop(draft, worst.prop)
        .fail(
            "it overlaps {} other bodies at ({}, {}), too many to push apart: {}{}; spread them out or "
            "remove some",
            others, spot.x, spot.y, fmt::join(names, ", "), others > most_named ? " and more" : "");
}

}  // namespace

void refuse_heaps(LevelDraft& draft) {
    std::vector<Heaped> props = moving_props(draft.level);
    std::int64_t contacts_left = spare_contacts;
    for (Heaped& a : props) {
        contacts_left += contacts_per_part * std::ssize(a.parts);
        for (Heaped& b : std::span(props.data(), &a)) {
            if (!overlap(a.bounds, b.bounds)) continue;
            draft.spend_raster_steps(std::ssize(a.parts) * std::ssize(b.parts), draft.origin);
            for (const Rect part : a.parts) {
                const auto contacts =
                    std::ranges::count_if(b.parts, [&](Rect other) { return overlap(part, other); });
                a.contacts += contacts;
                b.contacts += contacts;
                contacts_left -= contacts;
            }
        }
    }
    if (contacts_left < 0) fail_at_heap(draft, props);
}

}  // namespace rubble
