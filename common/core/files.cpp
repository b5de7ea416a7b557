#include "common/core/files.h"

#include <cerrno>
#include <fstream>
#include <system_error>

#include "common/core/error.h"
#include "common/core/text.h"

namespace rubble {
namespace {

[[noreturn]] void fail(const std::filesystem::path& path, std::string_view action, std::error_code cause) {
    throw InputError("{}: cannot {} it: {}", printable(path.string()), action, cause.message());
}

}  // namespace

Bytes read_file(const std::filesystem::path& path, std::size_t max_bytes) {
    // Pipes and devices have no size, which keeps a level from naming one and hanging the reader.
    std::error_code error;
    const auto size = std::filesystem::file_size(path, error);
    if (error == std::errc::not_supported)
        throw InputError("{}: not a regular file", printable(path.string()));
    if (error) fail(path, "read", error);
    if (size > max_bytes) {
        throw InputError("{}: the file has {} bytes, and the limit is {}", printable(path.string()), size,
                         max_bytes);
    }
    Bytes bytes(size);
    std::ifstream file(path, std::ios::binary);
    file.read(reinterpret_cast<char*>(bytes.data()), static_cast<std::streamsize>(size));
    if (!file) fail(path, "read", {errno, std::generic_category()});
    return bytes;
}

void write_file(const std::filesystem::path& path, ByteView bytes) {
    std::ofstream file(path, std::ios::binary);
    file << text_of(bytes);
    file.close();
    if (!file) fail(path, "write", {errno, std::generic_category()});
}

}  // namespace rubble
