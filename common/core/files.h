#pragma once

#include <filesystem>

#include "common/core/bytes.h"

namespace rubble {

/// Throws an InputError that names the file if it is missing, no regular file, or over `max_bytes`.
Bytes read_file(const std::filesystem::path& path, std::size_t max_bytes);

/// Creates or replaces a file. Throws an InputError that names it on failure.
void write_file(const std::filesystem::path& path, ByteView bytes);

}  // namespace rubble
