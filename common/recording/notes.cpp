#include "common/recording/notes.h"

#include "common/protocol/flat.h"
#include "schema/recording_generated.h"

namespace rubble {

Bytes encode_notes(const NoteChanges& changes) {
    flat::Builder builder;
    const auto stored = flat::write_list(builder, changes, [&](const auto& change) {
        const auto key = builder.CreateString(change.first);
        const auto value =
            change.second ? builder.CreateString(*change.second) : flatbuffers::Offset<flatbuffers::String>();
        return fb::recording::CreateNote(builder, key, value);
    });
    return flat::finish(builder, fb::recording::CreateNotes(builder, stored));
}

void apply_notes(ByteView content, Notes& notes) {
    const auto* changes = flat::verified<fb::recording::Notes>(content, "a notes block").changes();
    if (changes == nullptr) return;
    // Notes may share their text, so without this bound a small block could fill the memory.
    std::size_t bytes_left = content.size();
    const auto take = [&](const flatbuffers::String* stored) {
        std::string text = flat::read_text(stored, bytes_left);
        bytes_left -= text.size();
        return text;
    };
    for (const fb::recording::Note* change : *changes) {
        std::string key = take(change->key());
        if (change->value() == nullptr) {
            notes.erase(key);
        } else {
            notes[std::move(key)] = take(change->value());
        }
    }
}

}  // namespace rubble
