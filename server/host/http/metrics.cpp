#include "server/host/http/metrics.h"

#include <algorithm>
#include <limits>

#include <prometheus/metric_family.h>
#include <prometheus/text_serializer.h>

#include "server/host/shared_state.h"

namespace rubble {

namespace {

using prometheus::MetricFamily;
using prometheus::MetricType;
using MetricLabels = std::vector<prometheus::ClientMetric::Label>;

struct RoomMetric {
    const char* name;
    const char* help;
    double (*value)(const RoomStatus& room);
};

constexpr std::array<RoomMetric, 19> room_metrics{{
    {"players", "Players, cut-off ones too.",
     [](const RoomStatus& room) -> double { return room.stats.players; }},
    {"spectators", "Spectators.", [](const RoomStatus& room) -> double { return room.stats.spectators; }},
    {"rigid_bodies", "Box2D bodies that can move.",
     [](const RoomStatus& room) -> double { return room.rigid_bodies; }},
    {"debris_blocks", "Blocks of debris.", [](const RoomStatus& room) -> double { return room.blocks; }},
    {"tick_overruns_total", "Ticks that ended after the next was due.",
     [](const RoomStatus& room) -> double { return room.ticks.overruns; }},
    {"ticks_skipped_total", "Time given up when too late to catch up, in ticks.",
     [](const RoomStatus& room) -> double { return room.ticks.skipped; }},
    {"matches_total", "Matches begun.", [](const RoomStatus& room) -> double { return room.stats.matches; }},
    {"sent_bytes_total", "Bytes to clients, with IP and UDP headers.",
     [](const RoomStatus& room) -> double { return room.stats.bytes_sent; }},
    {"received_bytes_total", "Bytes from clients, with IP and UDP headers.",
     [](const RoomStatus& room) -> double { return room.stats.bytes_received; }},
    {"sent_datagrams_total", "Datagrams to clients.",
     [](const RoomStatus& room) -> double { return room.stats.datagrams_sent; }},
    {"received_datagrams_total", "Authentic datagrams from clients.",
     [](const RoomStatus& room) -> double { return room.stats.datagrams_received; }},
    {"lost_datagrams_total", "Datagrams to clients that never arrived.",
     [](const RoomStatus& room) -> double { return room.stats.datagrams_lost; }},
    {"unsent_datagrams_total", "Datagrams that the system would not send.",
     [](const RoomStatus& room) -> double { return room.datagrams_unsent; }},
    {"reconnections_total", "Players who got their character back.",
     [](const RoomStatus& room) -> double { return room.stats.reconnections; }},
    {"repairs_total", "Times that a client's world differed and was mended.",
     [](const RoomStatus& room) -> double { return room.stats.repairs; }},
    {"recorded_bytes_total", "Bytes written to recordings.",
     [](const RoomStatus& room) -> double { return room.stats.recorded_bytes; }},
    {"failed_recordings_total", "Times that writing a recording or a save began to fail.",
     [](const RoomStatus& room) -> double { return room.stats.failed_recordings; }},
    {"write_failing", "1 while a recording or a save cannot be written.",
     [](const RoomStatus& room) -> double { return room.stats.write_failure.empty() ? 0 : 1; }},
    {"unsaved_ticks", "Ticks that are played and not yet on the disk.",
     [](const RoomStatus& room) -> double { return room.stats.unsaved_ticks; }},
}};

/// By the value of the label `room`.
using LabelledFigures = std::vector<std::pair<std::string, RoomFigures>>;

bool is_counter(std::string_view name) {
    return name.ends_with("_total");
}

MetricFamily new_family(const std::string& name, const char* help) {
    return {"rubble_" + name, help, is_counter(name) ? MetricType::Counter : MetricType::Gauge, {}};
}

void add_sample(MetricFamily& family, double value, MetricLabels labels = {}) {
    prometheus::ClientMetric& sample = family.metric.emplace_back();
    sample.label = std::move(labels);
    (family.type == MetricType::Counter ? sample.counter.value : sample.gauge.value) = value;
}

MetricFamily tick_histogram(const LabelledFigures& rooms) {
    MetricFamily family{"rubble_tick_seconds",
                        "A whole tick: reading, simulating, encoding and sending.",
                        MetricType::Histogram,
                        {}};
    for (const auto& [name, room] : rooms) {
        prometheus::ClientMetric& sample = family.metric.emplace_back();
        sample.label = {{"room", name}};
        sample.histogram.sample_sum = room.ticks.total_s;
        for (std::size_t at = 0; at < room.ticks.counts.size(); ++at) {
            sample.histogram.sample_count += room.ticks.counts[at];
            const double bound = at < TickStats::bounds_s.size() ? TickStats::bounds_s[at]
                                                                 : std::numeric_limits<double>::infinity();
            sample.histogram.bucket.push_back({sample.histogram.sample_count, bound});
        }
    }
    return family;
}

MetricFamily refusal_counts(const ListenerStats& listener) {
    MetricFamily family = new_family("refusals_total", "Clients turned away.");
    for (std::size_t at = 0; at < listener.refusals.size(); ++at) {
        const auto reason = static_cast<DisconnectCode>(at);
        // A rate needs its zeros, so the usual reasons are always listed.
        const bool usual = reason == DisconnectCode::banned ||
                           (reason >= DisconnectCode::full && reason <= DisconnectCode::bad_name);
        if (usual || listener.refusals[at] > 0)
            add_sample(family, listener.refusals[at], {{"reason", std::string(name_of(reason))}});
    }
    return family;
}

MetricFamily drop_counts(const ListenerStats& listener, const LabelledFigures& rooms) {
    MetricFamily family =
        new_family("dropped_datagrams_total", "Datagrams ignored, in a room or before reaching one.");
    for (std::size_t at = 0; at < drop_names.size(); ++at) {
        const std::string cause(drop_names[at]);
        add_sample(family, listener.drops.by_cause[at], {{"cause", cause}});
        for (const auto& [name, room] : rooms) {
            const std::uint64_t count = room.drops.by_cause[at];
            if (count > 0) add_sample(family, count, {{"cause", cause}, {"room", name}});
        }
    }
    return family;
}

}  // namespace

void RoomFigures::add(const RoomStatus& room, bool has_closed) {
    values.resize(room_metrics.size());
    for (std::size_t at = 0; at < values.size(); ++at) {
        if (!has_closed || is_counter(room_metrics[at].name)) values[at] += room_metrics[at].value(room);
    }
    ticks.total_s += room.ticks.total_s;
    std::ranges::transform(ticks.counts, room.ticks.counts, ticks.counts.begin(), std::plus());
    std::ranges::transform(drops.by_cause, room.stats.drops.by_cause, drops.by_cause.begin(), std::plus());
}

std::string metrics_text(const ServerStatus& status, const RoomFigures& player_rooms) {
    LabelledFigures rooms;
    for (const RoomStatus& room : status.rooms) {
        if (room.kind == RoomKind::regular) rooms.emplace_back(room.name, RoomFigures()).second.add(room);
    }
    const std::size_t regular_rooms = rooms.size();
    if (!player_rooms.values.empty()) rooms.emplace_back("(players)", player_rooms);

    std::vector<MetricFamily> families{tick_histogram(rooms), refusal_counts(status.listener),
                                       drop_counts(status.listener, rooms)};
    const auto add = [&](const char* name, const char* help) -> MetricFamily& {
        return families.emplace_back(new_family(name, help));
    };
    add_sample(add("build_info", "Always 1."), 1, {{"version", RUBBLE_VERSION}});
    add_sample(add("ready", "1 while new players are taken."), status.phase == ServerPhase::ready ? 1 : 0);
    add_sample(add("uptime_seconds", "Time since the server started."), to_seconds(status.uptime));
    add_sample(add("rooms", "Open rooms."), status.rooms.size());
    add_sample(add("player_rooms", "Those of them that players have opened."),
               status.rooms.size() - regular_rooms);
    add_sample(add("connections_total", "Handshakes accepted."), status.listener.accepted);
    add_sample(add("reports_waiting", "The rules' reports that are on their way."), status.reports.waiting);
    add_sample(add("reports_delivered_total", "Reports that reached --reports."), status.reports.delivered);
    add_sample(add("reports_undelivered_total", "Reports that were given up, and logged."),
               status.reports.undelivered);
    for (std::size_t at = 0; at < room_metrics.size(); ++at) {
        MetricFamily& family = add(room_metrics[at].name, room_metrics[at].help);
        for (const auto& [name, room] : rooms) add_sample(family, room.values[at], {{"room", name}});
    }
    return prometheus::TextSerializer().Serialize(families);
}

}  // namespace rubble
