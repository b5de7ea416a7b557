#pragma once

#include <map>
#include <mutex>
#include <optional>
#include <string>
#include <utility>

#include "common/net/listener.h"

namespace rubble {

/// Who is kept out. Any thread may use it.
class BanList {
public:
    /// By subscriber, each with the name that the player had, or none.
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

}  // namespace rubble
