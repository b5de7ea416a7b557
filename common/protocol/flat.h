#pragma once

#include <string>
#include <type_traits>
#include <vector>

#include <flatbuffers/flatbuffers.h>

#include "common/core/bytes.h"
#include "common/core/error.h"

// FlatBuffers to and from standard containers. What is empty is left out, and what is missing reads as empty.
namespace rubble::flat {

using Builder = flatbuffers::FlatBufferBuilder;

template <typename Table>
using List = flatbuffers::Offset<flatbuffers::Vector<flatbuffers::Offset<Table>>>;
using ByteList = flatbuffers::Offset<flatbuffers::Vector<std::uint8_t>>;

template <typename Table>
Bytes finish(Builder& builder, flatbuffers::Offset<Table> root) {
    builder.Finish(root);
    return {builder.GetBufferPointer(), builder.GetBufferPointer() + builder.GetSize()};
}

/// The bytes must start at a multiple of 8, as those of a `Bytes` do. Throws InputError.
template <typename Table>
const Table& verified(ByteView bytes, std::string_view what) {
    // Tables may overlap, so without this bound a small buffer could stand for a great many.
    const auto max_tables = static_cast<flatbuffers::uoffset_t>(bytes.size() / 4);
    flatbuffers::Verifier verifier(bytes.data(), bytes.size(), 16, max_tables);
    if (!verifier.VerifyBuffer<Table>(nullptr)) throw InputError("{} is malformed", what);
    return *flatbuffers::GetRoot<Table>(bytes.data());
}

inline flatbuffers::Offset<flatbuffers::String> write_text(Builder& builder, std::string_view text) {
    if (text.empty()) return {};
    return builder.CreateString(text.data(), text.size());
}

/// Throws InputError if it is longer than `max_bytes`.
inline std::string read_text(const flatbuffers::String* text, std::size_t max_bytes) {
    if (text == nullptr) return {};
    if (text->size() > max_bytes) throw InputError("a text is longer than {} bytes", max_bytes);
    return text->str();
}

inline ByteList write_bytes(Builder& builder, ByteView bytes) {
    return bytes.empty() ? ByteList() : builder.CreateVector(bytes.data(), bytes.size());
}

inline ByteView read_bytes(const flatbuffers::Vector<std::uint8_t>* bytes) {
    return bytes == nullptr ? ByteView() : ByteView(bytes->data(), bytes->size());
}

/// A vector of what `write` makes of each item: numbers, structs or the offsets of tables.
template <typename Items, typename Write>
auto write_list(Builder& builder, const Items& items, Write write) {
    using Written = decltype(write(*items.begin()));
    std::vector<Written> written;
    written.reserve(items.size());
    for (const auto& item : items) written.push_back(write(item));
    if constexpr (std::is_arithmetic_v<Written> || requires(Written offset) { offset.IsNull(); }) {
        return written.empty() ? decltype(builder.CreateVector(written))() : builder.CreateVector(written);
    } else {
        return written.empty() ? decltype(builder.CreateVectorOfStructs(written))()
                               : builder.CreateVectorOfStructs(written);
    }
}

/// What `read` makes of each struct or table. Throws InputError if there are more than `max_items`.
template <typename Item, typename Read>
auto read_list(const flatbuffers::Vector<Item>* items, std::size_t max_items, Read read) {
    std::vector<decltype(read(*items->Get(0)))> result;
    if (items == nullptr) return result;
    if (items->size() > max_items) throw InputError("a list has more than {} entries", max_items);
    result.reserve(items->size());
    for (const auto* item : *items) result.push_back(read(*item));
    return result;
}

}  // namespace rubble::flat
