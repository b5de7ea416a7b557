#pragma once

#include <filesystem>

#include "common/core/bytes.h"

namespace rubble {

/// Throws an InputError that names the file if it is missing, no regular file, or over `max_bytes`.
Bytes read_file(const std::filesystem::path& path, std::size_t max_bytes);

/// A file's new content, written beside it and not yet in its place. Failures are InputErrors that name the
/// file, and leave it as it was. A pipe or a device is written to at once.
class StagedFile {
public:
    StagedFile(const std::filesystem::path& path, ByteView bytes);
    StagedFile(const StagedFile&) = delete;
    StagedFile& operator=(const StagedFile&) = delete;
    ~StagedFile();

    void commit();

private:
    std::filesystem::path path_;
    /// Where `path_` leads, if it is a link.
    std::filesystem::path target_;
    /// Empty if there is nothing to put in place.
    std::filesystem::path draft_;
};

/// Creates or replaces a file, whole or not at all. Throws an InputError that names it on failure.
void write_file(const std::filesystem::path& path, ByteView bytes);

}  // namespace rubble
