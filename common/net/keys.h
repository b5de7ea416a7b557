#pragma once

#include <array>
#include <cstdint>
#include <filesystem>
#include <string>

#include "common/core/bytes.h"

namespace rubble {

/// A public key, or the secret seed of a pair.
using Key = std::array<std::uint8_t, 32>;

/// From the system's secure generator.
Key random_key();

/// The public half of a server's lasting key, which clients pin.
Key server_public_key(const Key& seed);

/// 64 hexadecimal digits.
std::string key_text(const Key& key);

/// 32 hexadecimal digits of a hash, which name the bytes and do not give them away. `purpose` keeps different
/// kinds of thing apart.
std::string fingerprint(std::string_view purpose, ByteView bytes);

/// The account of whoever has shown that they hold a key: "key:" and its fingerprint.
std::string key_account(std::string_view purpose, const Key& key);
bool looks_like_key_account(std::string_view name);

/// Throws InputError, which does not quote the text.
Key parse_key(std::string_view text);

/// A file's one line of UTF-8, without a byte-order mark or the spaces and blank lines around it. Throws
/// InputError if there is none, or more.
std::string read_secret_file(const std::filesystem::path& path);

/// A file that holds key_text(). Throws InputError.
Key read_key_file(const std::filesystem::path& path);

/// Makes a new file that only its owner can read. Throws InputError, also if it exists.
void write_key_file(const std::filesystem::path& path, const Key& key);

}  // namespace rubble
