#include "common/protocol/cue_codec.h"

#include <algorithm>
#include <vector>

#include "common/core/error.h"
#include "common/core/varint.h"
#include "common/world/cues.h"
#include "common/world/limits.h"

namespace rubble {
namespace {

/// Keeps some bytes of the old text, drops some, and puts others in their place.
struct Splice {
    std::size_t kept = 0;
    std::size_t dropped = 0;
    std::string_view added;
};

/// Takes a value off the front of some JSON, with the comma after it.
std::string_view take_clause(std::string_view& text) {
    const std::string_view clause = text.substr(0, std::min(text.find(','), text.size() - 1) + 1);
    text.remove_prefix(clause.size());
    return clause;
}

/// Most changes are to a few values, and leave the commas as they were. So texts with as many commas are
/// compared from comma to comma, and any others as wholes.
std::vector<Splice> splices_between(std::string_view before, std::string_view now) {
    const bool is_alike = std::ranges::count(before, ',') == std::ranges::count(now, ',');
    std::vector<Splice> splices;
    std::size_t kept = 0;
    while (!before.empty() || !now.empty()) {
        std::string_view old = is_alike ? take_clause(before) : std::exchange(before, {});
        std::string_view added = is_alike ? take_clause(now) : std::exchange(now, {});
        const auto front = static_cast<std::size_t>(std::ranges::mismatch(old, added).in1 - old.begin());
        old.remove_prefix(front);
        added.remove_prefix(front);
        kept += front;
        if (old.empty() && added.empty()) continue;
        const auto back = static_cast<std::size_t>(
            std::mismatch(old.rbegin(), old.rend(), added.rbegin(), added.rend()).first - old.rbegin());
        splices.push_back(
            {std::exchange(kept, back), old.size() - back, added.substr(0, added.size() - back)});
    }
    return splices;
}

void put_counted(Bytes& out, std::string_view text) {
    put_varint(out, text.size());
    out.insert(out.end(), text.begin(), text.end());
}

/// With no splices, the cue is removed.
void put_cue_record(Bytes& out, const CueKey& key, std::span<const Splice> splices) {
    const auto* name = std::get_if<std::string>(&key.subject);
    put_counted(out, key.viewer);
    put_varint(out, 2 * static_cast<unsigned>(key.kind) + (name != nullptr ? 0 : 1));
    if (name != nullptr) {
        put_counted(out, *name);
    } else {
        put_varint(out, std::get<EntityId>(key.subject));
    }
    put_varint(out, splices.size());
    for (const Splice& splice : splices) {
        put_varint(out, splice.kept);
        put_varint(out, splice.dropped);
        put_counted(out, splice.added);
    }
}

std::string_view take_counted(VarintReader& reader, std::size_t max_bytes) {
    const std::uint64_t size = reader.next();
    if (size > max_bytes) throw InputError("a text in a cue is longer than {} bytes", max_bytes);
    return text_of(reader.take(size));
}

std::string spliced(std::string_view old, std::uint64_t count, VarintReader& reader) {
    std::string text;
    for (; count > 0; --count) {
        const std::uint64_t kept = reader.next();
        const std::uint64_t used = kept + reader.next();
        if (used > old.size()) throw InputError("a change to a cue reaches past its end");
        text += old.substr(0, static_cast<std::size_t>(kept));
        text += take_counted(reader, max_cue_bytes);
        old.remove_prefix(static_cast<std::size_t>(used));
    }
    return text += old;
}

}  // namespace

std::map<std::string, Bytes> cue_changes_by_viewer(const CueTable& before, const CueTable& now) {
    std::map<std::string, Bytes> records;
    if (now.is_copy_of(before)) return records;
    std::span olds = before.all();
    const auto take_old = [&] { return std::exchange(olds, olds.subspan(1)).front().get(); };
    const auto remove = [&](const Cue* old) { put_cue_record(records[old->key.viewer], old->key, {}); };
    for (const SharedCue& cue : now.all()) {
        if (!olds.empty() && olds.front() == cue) {
            take_old();
            continue;
        }
        while (!olds.empty() && olds.front()->key < cue->key) remove(take_old());
        const bool is_known = !olds.empty() && olds.front()->key == cue->key;
        const auto splices = splices_between(is_known ? take_old()->json : std::string_view(), cue->json);
        if (!splices.empty()) put_cue_record(records[cue->key.viewer], cue->key, splices);
    }
    while (!olds.empty()) remove(take_old());
    return records;
}

Bytes cue_changes(const CueTable& before, const CueTable& now) {
    Bytes all;
    for (const auto& [viewer, records] : cue_changes_by_viewer(before, now))
        all.insert(all.end(), records.begin(), records.end());
    return all;
}

void apply_cue_changes(ByteView records, CueTable& table) {
    // What goes or shrinks makes room for what comes, so that waits until the end.
    std::vector<SharedCue> growing;
    std::size_t bytes = 0;
    for (VarintReader reader(records); !reader.done();) {
        CueKey key{std::string(take_counted(reader, max_name_bytes))};
        const std::uint64_t form = reader.next();
        key.kind = static_cast<CueKind>(std::min<std::uint64_t>(form / 2, UINT8_MAX));
        if (form % 2 == 0) {
            key.subject = std::string(take_counted(reader, max_name_bytes));
        } else {
            key.subject = static_cast<EntityId>(reader.next());
        }
        const std::uint64_t count = reader.next();
        if (key.kind > CueKind::panel) {
            // A later version's kind.
            for (std::uint64_t left = count; left > 0; --left) {
                reader.next();
                reader.next();
                take_counted(reader, max_cue_bytes);
            }
        } else if (count == 0) {
            table.erase(key);
        } else {
            const Cue* old = table.find(key);
            const std::string_view was = old != nullptr ? old->json : std::string_view();
            SharedCue cue = parse_cue(std::move(key), spliced(was, count, reader));
            if ((bytes += cue->json.size()) > max_total_cue_bytes || growing.size() == max_cues)
                throw InputError("more cues change than there may be");
            if (cue->json.size() <= was.size()) {
                table.put(std::move(cue));
            } else {
                growing.push_back(std::move(cue));
            }
        }
    }
    for (SharedCue& cue : growing) table.put(std::move(cue));
}

}  // namespace rubble
