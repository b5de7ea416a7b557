#pragma once

#include <filesystem>
#include <string>

#include <nlohmann/json_fwd.hpp>

#include "server/host/udp/bans.h"

// Bans as JSON, which is the same in --ban-file and in the admin API.
namespace rubble {

nlohmann::ordered_json bans_json(const BanList::Entries& bans);

/// Throws InputError.
BanList::Entries parse_bans(std::string_view text);

/// A file that is missing or empty holds none. Throws InputError.
BanList::Entries read_ban_file(const std::filesystem::path& path);

/// Throws InputError, and leaves the old file. Only one thread at a time may write it.
void write_ban_file(const std::filesystem::path& path, const BanList::Entries& bans);

}  // namespace rubble
