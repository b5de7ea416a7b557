#pragma once

#include <map>
#include <mutex>
#include <optional>
#include <string>

#include "common/net/listener.h"

namespace rubble {

/// Who is kept out until the server exits. Any thread may use it.
class BanList {
public:
    /// By subscriber, each with the name that the player had, or none.
    using Entries = std::multimap<Address, std::string>;

    /// Throws InputError past 10,000 entries.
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
