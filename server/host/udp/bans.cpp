#include "server/host/udp/bans.h"

#include <algorithm>

#include <nlohmann/json.hpp>

#include "common/core/error.h"
#include "common/core/files.h"
#include "common/core/text.h"
#include "server/host/disk_file.h"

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

namespace {

constexpr std::size_t max_ban_file_bytes = 8 << 20;

BanList::Entries::value_type parse_ban(const nlohmann::json& ban, std::size_t place) {
    if (!ban.contains("address") || !ban["address"].is_string())
        throw InputError("bans[{}] needs an \"address\" that is a string", place);
    const std::string text = ban["address"];
    const std::optional<Address> address = parse_address(std::string(trimmed(text)));
    if (!address)
        throw InputError("bans[{}]: \"{}\" is no IPv4 or IPv6 address", place, printable(cut_to(text, 64)));
    if (!ban.contains("player")) return {subnet_of(*address), ""};
    if (!ban["player"].is_string()) throw InputError("bans[{}]: \"player\" must be a string", place);
    return {subnet_of(*address), ban["player"].get<std::string>()};
}

}  // namespace

nlohmann::ordered_json bans_json(const BanList::Entries& bans) {
    nlohmann::ordered_json list = nlohmann::ordered_json::array();
    for (const auto& [address, name] : bans)
        list.push_back({{"address", address_text(address)}, {"player", name}});
    return {{"bans", list}};
}

BanList::Entries parse_bans(std::string_view text) try {
    if (text.starts_with("\xEF\xBB\xBF")) text.remove_prefix(3);
    if (text.substr(0, 4).find('\0') != std::string_view::npos)
        throw InputError("the file is UTF-16 or not text at all; save it as UTF-8");
    if (trimmed(text).empty()) return {};
    const nlohmann::json json = nlohmann::json::parse(text);
    if (!json.contains("bans") || !json["bans"].is_array())
        throw InputError(R"(it must have the form {{"bans": [{{"address": "192.0.2.1"}}]}})");
    if (json["bans"].size() > BanList::max_entries)
        throw InputError("it has more than {} bans", BanList::max_entries);
    BanList::Entries bans;
    for (const nlohmann::json& ban : json["bans"]) bans.insert(parse_ban(ban, bans.size()));
    return bans;
} catch (const nlohmann::json::exception& error) {
    const std::string_view why = error.what();
    throw InputError("it is not JSON: {}", printable(cut_to(why.substr(why.find(' ') + 1), 200)));
}

BanList::Entries read_ban_file(const std::filesystem::path& path) {
    if (std::error_code error; !std::filesystem::exists(path, error) && !error) return {};
    const Bytes bytes = read_file(path, max_ban_file_bytes);
    try {
        return parse_bans(text_of(bytes));
    } catch (const InputError& error) {
        throw InputError("{}: {}", printable(path.string()), error.what());
    }
}

void write_ban_file(const std::filesystem::path& path, const BanList::Entries& bans) {
    replace_file(path, bans_json(bans).dump(2, ' ', false, nlohmann::json::error_handler_t::replace) + "\n");
}

}  // namespace rubble
