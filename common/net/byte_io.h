#pragma once

#include <array>
#include <cstring>
#include <type_traits>

#include "common/core/bytes.h"

// Little-endian fields, for the few layouts that lie under the encryption and so are not FlatBuffers.
namespace rubble {

/// A number, or an array or struct of numbers with no padding.
template <typename Field>
concept WireField = std::has_unique_object_representations_v<Field>;

template <WireField... Fields>
void put_fields(Bytes& bytes, const Fields&... fields) {
    std::size_t at = bytes.size();
    bytes.resize(at + (sizeof(Fields) + ...));
    ((std::memcpy(&bytes[at], &fields, sizeof(Fields)), at += sizeof(Fields)), ...);
}

inline void put_bytes(Bytes& bytes, ByteView more) {
    bytes.insert(bytes.end(), more.begin(), more.end());
}

/// The length, which must fit `Length`, and then the bytes.
template <typename Length>
void put_counted(Bytes& bytes, ByteView more) {
    put_fields(bytes, static_cast<Length>(more.size()));
    put_bytes(bytes, more);
}

/// Reading past the end gives zeros and makes ok() false, so a parser checks once, when it is done.
class FieldReader {
public:
    explicit FieldReader(ByteView bytes) : rest_(bytes) {}

    ByteView bytes(std::size_t count) {
        if (count > rest_.size()) {
            ok_ = false;
            rest_ = {};
            return {};
        }
        const ByteView taken = rest_.first(count);
        rest_ = rest_.subspan(count);
        return taken;
    }

    template <WireField Field>
    Field field() {
        Field value{};
        const ByteView taken = bytes(sizeof(Field));
        if (!taken.empty()) std::memcpy(&value, taken.data(), sizeof(Field));
        return value;
    }

    template <WireField... Fields>
    void read(Fields&... fields) {
        ((fields = field<Fields>()), ...);
    }

    template <typename Length>
    ByteView counted() {
        return bytes(field<Length>());
    }

    ByteView rest() const { return rest_; }
    bool ok() const { return ok_; }

private:
    ByteView rest_;
    bool ok_ = true;
};

}  // namespace rubble
