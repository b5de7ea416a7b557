#include "common/net/network_simulator.h"

#include <algorithm>

#include "common/core/error.h"
#include "common/core/hash.h"
#include "common/core/number.h"
#include "common/core/text.h"
#include "common/net/rates.h"

namespace rubble {

namespace {

constexpr std::size_t max_datagrams_under_way = 65'536;
constexpr double max_hold_back_s = 0.05;

struct LinkKey {
    std::string_view name;
    double low;
    double high;
    void (*set)(NetworkConditions& link, double value);
};

constexpr std::array<LinkKey, 13> link_keys{{
    {"rtt", 0, 10'000, [](NetworkConditions& link, double ms) { link.round_trip = from_seconds(ms / 1e3); }},
    {"jitter", 0, 10'000, [](NetworkConditions& link, double ms) { link.jitter = from_seconds(ms / 1e3); }},
    {"queue", 0, 10'000, [](NetworkConditions& link, double ms) { link.queue = from_seconds(ms / 1e3); }},
    {"loss", 0, 100, [](NetworkConditions& link, double percent) { link.loss = percent / 100; }},
    {"duplicate", 0, 100, [](NetworkConditions& link, double percent) { link.duplicate = percent / 100; }},
    {"reorder", 0, 100, [](NetworkConditions& link, double percent) { link.reorder = percent / 100; }},
    {"corrupt", 0, 100, [](NetworkConditions& link, double percent) { link.corrupt = percent / 100; }},
    {"burst", 1, 1'000, [](NetworkConditions& link, double count) { link.burst = count; }},
    {"mtu", 0, 65'535,
     [](NetworkConditions& link, double size) { link.mtu_bytes = static_cast<std::size_t>(size); }},
    {"bandwidth", 1, 1e7,
     [](NetworkConditions& link, double kbit) { link.bandwidth_bits_per_s = kbit * 1e3; }},
    {"blackout", 0, 86'400, [](NetworkConditions& link, double s) { link.blackout = from_seconds(s); }},
    {"blackout_at", 0, 86'400, [](NetworkConditions& link, double s) { link.blackout_at = from_seconds(s); }},
    {"seed", 0, 1e15,
     [](NetworkConditions& link, double seed) { link.seed = static_cast<std::uint64_t>(seed); }},
}};

const LinkKey& find_link_key(std::string_view typed) {
    std::vector<std::string_view> names;
    for (const LinkKey& key : link_keys) {
        if (key.name == lower_case(typed)) return key;
        names.push_back(key.name);
    }
    throw InputError("\"{}\" is no network condition{}", printable(typed), suggestion(typed, names));
}

void set_link_condition(NetworkConditions& conditions, std::string_view entry) {
    const std::size_t equals = std::min(entry.find('='), entry.size());
    const LinkKey& key = find_link_key(trimmed(entry.substr(0, equals)));
    const std::string_view text = trimmed(entry.substr(std::min(equals + 1, entry.size())));
    const std::optional<double> value = parse_double(text);
    const bool in_range = value && *value >= key.low && *value <= key.high;
    if (!in_range) {
        throw InputError("the network condition {} needs a plain number from {} to {}, not \"{}\"", key.name,
                         key.low, key.high, printable(text));
    }
    key.set(conditions, *value);
}

}  // namespace

NetworkConditions parse_network_conditions(std::string_view text) {
    NetworkConditions conditions;
    while (!text.empty()) {
        const std::string_view entry = text.substr(0, text.find(','));
        set_link_condition(conditions, entry);
        text.remove_prefix(std::min(entry.size() + 1, text.size()));
    }
    return conditions;
}

NetworkSimulator::NetworkSimulator(const NetworkConditions& conditions, Instant now, std::uint64_t stream)
    : conditions_(conditions),
      conditions_since_(now),
      random_(Hasher().add(conditions.seed, stream).value()) {}

void NetworkSimulator::set_conditions(const NetworkConditions& conditions, Instant now) {
    conditions_ = conditions;
    conditions_since_ = now;
}

bool NetworkSimulator::loses_next() {
    const double loss = conditions_.loss;
    if (conditions_.burst <= 1 || loss >= 1) return random_.chance(loss);
    // Two states, entered and left at the rates that give this share of losses and this length of burst.
    const double leave = 1 / conditions_.burst;
    in_burst_ = random_.chance(in_burst_ ? 1 - leave : leave * loss / (1 - loss));
    return in_burst_;
}

void NetworkSimulator::send(Datagram datagram, Instant now) {
    const Instant dark_from = conditions_since_ + conditions_.blackout_at;
    if (now >= dark_from && now < dark_from + conditions_.blackout) return;
    const std::size_t size = wire_bytes(datagram.peer, datagram.bytes.size());
    if (conditions_.mtu_bytes != 0 && size > conditions_.mtu_bytes) return;

    Instant departure = now;
    if (conditions_.bandwidth_bits_per_s > 0) {
        if (busy_until_ > now + conditions_.queue) return;
        busy_until_ =
            std::max(busy_until_, now) + from_seconds(8.0 * size / conditions_.bandwidth_bits_per_s);
        departure = busy_until_;
    }
    if (loses_next()) return;
    if (random_.chance(conditions_.duplicate)) deliver(datagram, departure);
    deliver(std::move(datagram), departure);
}

void NetworkSimulator::deliver(Datagram datagram, Instant departure) {
    if (under_way_.size() >= max_datagrams_under_way) return;
    double delay_s =
        (to_seconds(conditions_.round_trip) + to_seconds(conditions_.jitter) * random_.real(-1, 1)) / 2;
    if (random_.chance(conditions_.reorder)) delay_s += random_.real(0, max_hold_back_s);
    if (random_.chance(conditions_.corrupt) && !datagram.bytes.empty()) {
        const std::size_t bit = random_.next() % (datagram.bytes.size() * 8);
        datagram.bytes[bit / 8] ^= 1 << (bit % 8);
    }
    under_way_.emplace(departure + from_seconds(std::max(delay_s, 0.0)), std::move(datagram));
}

std::optional<Datagram> NetworkSimulator::receive(Instant now) {
    if (under_way_.empty() || under_way_.begin()->first > now) return std::nullopt;
    return std::move(under_way_.extract(under_way_.begin()).mapped());
}

std::optional<Instant> NetworkSimulator::next_arrival() const {
    if (under_way_.empty()) return std::nullopt;
    return under_way_.begin()->first;
}

}  // namespace rubble
