#pragma once

#include <filesystem>
#include <string_view>

// Writes that take effect whole or not at all. Each throws an InputError that names the file and the cause.
namespace rubble {

/// Creates the file if it is missing. With `sync`, it waits until the file is on the disk.
void append_to_file(const std::filesystem::path& path, std::string_view text, bool sync);

/// Through a file beside it, so that a crash or a full disk leaves the old one.
void replace_file(const std::filesystem::path& path, std::string_view text);

}  // namespace rubble
