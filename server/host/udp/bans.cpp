#include "server/host/udp/bans.h"

#include <algorithm>

#include "common/core/error.h"

namespace rubble {

void BanList::add(const Address& address, const std::string& name) {
    const Entries::value_type entry{subnet_of(address), name};
    const std::lock_guard lock(mutex_);
    if (std::ranges::find(entries_, entry) != entries_.end()) return;
    if (entries_.size() >= max_entries) throw InputError("there are {} bans already", max_entries);
    entries_.insert(entry);
}

bool BanList::remove(const Address& address) {
    const std::lock_guard lock(mutex_);
    return entries_.erase(subnet_of(address)) > 0;
}

bool BanList::covers(const PendingConnection& pending) const {
    const std::lock_guard lock(mutex_);
    if (entries_.contains(subnet_of(pending.from.address))) return true;
    return pending.certified_name && std::ranges::find(entries_, *pending.certified_name,
                                                       &Entries::value_type::second) != entries_.end();
}

BanList::Entries BanList::entries() const {
    const std::lock_guard lock(mutex_);
    return entries_;
}

}  // namespace rubble
