#include "server/host/bans.h"

#include <algorithm>

#include "common/core/error.h"

namespace rubble {

void BanList::add(const Address& address, const std::string& name) {
    constexpr std::size_t max_bans = 10'000;
    const Entries::value_type entry{subscriber_of(address), name};
    const std::lock_guard lock(mutex_);
    if (std::ranges::find(entries_, entry) != entries_.end()) return;
    if (entries_.size() >= max_bans) throw InputError("there are {} bans already", max_bans);
    entries_.insert(entry);
}

bool BanList::remove(const Address& address) {
    const std::lock_guard lock(mutex_);
    return entries_.erase(subscriber_of(address)) > 0;
}

bool BanList::covers(const Applicant& applicant) const {
    const std::lock_guard lock(mutex_);
    if (entries_.contains(subscriber_of(applicant.from.address))) return true;
    return applicant.certified_name && std::ranges::find(entries_, *applicant.certified_name,
                                                         &Entries::value_type::second) != entries_.end();
}

BanList::Entries BanList::entries() const {
    const std::lock_guard lock(mutex_);
    return entries_;
}

}  // namespace rubble
