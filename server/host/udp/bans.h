#pragma once

#include <filesystem>
#include <map>
#include <mutex>
#include <optional>
#include <string>
#include <utility>

#include <nlohmann/json_fwd.hpp>

#include "common/net/listener.h"

namespace rubble {

/// Who is kept out. Any thread may use it.
class BanList {
public:
    /// By subnet, each with the name that the player had, or none.
    using Entries = std::multimap<Address, std::string>;

    static constexpr std::size_t max_entries = 10'000;

    explicit BanList(Entries entries = {}) : entries_(std::move(entries)) {}

    /// Throws InputError past `max_entries`.
    void add(const Address& address, const std::string& name);
    /// False if the address was not banned.
    bool remove(const Address& address);

    /// A name counts only if a token vouches for it, since anyone may type any other.
    bool covers(const PendingConnection& pending) const;
    Entries entries() const;

private:
    mutable std::mutex mutex_;
    Entries entries_;
};

// Bans as JSON, which is the same in --ban-file and in the admin API.

nlohmann::ordered_json bans_json(const BanList::Entries& bans);

/// Throws InputError.
BanList::Entries parse_bans(std::string_view text);

/// A file that is missing or empty holds none. Throws InputError.
BanList::Entries read_ban_file(const std::filesystem::path& path);

/// Throws InputError, and leaves the old file. Only one thread at a time may write it.
void write_ban_file(const std::filesystem::path& path, const BanList::Entries& bans);

}  // namespace rubble
