#include "common/core/files.h"

#include <cerrno>
#include <cstdio>
#include <fstream>
#include <random>
#include <system_error>

#include "common/core/error.h"
#include "common/core/text.h"

namespace rubble {
namespace {

[[noreturn]] void fail(const std::filesystem::path& path, std::string_view action, std::error_code cause) {
    throw InputError("{}: cannot {} it: {}", printable(path.string()), action, cause.message());
}

std::error_code write_bytes(const std::filesystem::path& path, const char* mode, ByteView bytes) {
#ifdef _WIN32
    std::FILE* const file = _wfopen(path.c_str(), std::filesystem::path(mode).c_str());
#else
    std::FILE* const file = std::fopen(path.c_str(), mode);
#endif
    if (file == nullptr) return {errno, std::generic_category()};
    const bool is_written = bytes.empty() || std::fwrite(bytes.data(), 1, bytes.size(), file) == bytes.size();
    const int cause = is_written ? 0 : errno;
    return {std::fclose(file) == 0 ? cause : errno, std::generic_category()};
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

StagedFile::StagedFile(const std::filesystem::path& path, ByteView bytes) : path_(path) {
    namespace fs = std::filesystem;
    std::error_code error;
    const fs::file_status existing = fs::status(path, error);
    target_ = fs::exists(existing) ? fs::canonical(path, error) : path;
    if (fs::exists(existing) && (!fs::is_regular_file(existing) || error)) {
        error = write_bytes(path, "wb", bytes);
        if (error) fail(path, "write", error);
        return;
    }
    // Renaming would also replace a file that is protected against writing.
    if (fs::exists(existing)) {
        error = write_bytes(target_, "ab", {});
        if (error) fail(path, "write", error);
    }
    const fs::path draft = target_.parent_path() / fmt::format(".{:08x}.part", std::random_device()());
    error = write_bytes(draft, "wbx", bytes);
    std::error_code ignored;
    if (error) {
        if (error != std::errc::file_exists) fs::remove(draft, ignored);
        fail(path, "write", error);
    }
    if (fs::exists(existing)) fs::permissions(draft, existing.permissions(), ignored);
    draft_ = draft;
}

StagedFile::~StagedFile() {
    std::error_code ignored;
    if (!draft_.empty()) std::filesystem::remove(draft_, ignored);
}

void StagedFile::commit() {
    if (draft_.empty()) return;
    std::error_code error;
    std::filesystem::rename(draft_, target_, error);
    if (error) fail(path_, "write", error);
    draft_.clear();
}

void write_file(const std::filesystem::path& path, ByteView bytes) {
    StagedFile(path, bytes).commit();
}

}  // namespace rubble
