#include "client/apps/network_overlay.h"

#include <algorithm>

#include <fmt/core.h>

#include "common/net/rates.h"

namespace rubble {
namespace {

constexpr Duration sample_interval = Duration(std::chrono::seconds(10)) / static_cast<int>(graph_samples);
constexpr double bytes_per_kbit = 125;

void add_sample(std::vector<float>& samples, double value) {
    if (samples.size() == graph_samples) samples.erase(samples.begin());
    samples.push_back(static_cast<float>(value));
}

}  // namespace

void NetworkOverlay::observe(const ClientStats& stats, Instant now) {
    if (now < due_) return;
    due_ = std::max(due_ + sample_interval, now + sample_interval / 2);
    const ConnectionStats& link = stats.connection;
    add_sample(round_trips_ms_, to_seconds(link.round_trip) * 1000);
    add_sample(losses_percent_, std::max(link.incoming_loss, link.outgoing_loss) * 100);
    add_sample(received_kbit_per_s_, link.received_bytes_per_s / bytes_per_kbit);
    add_sample(corrected_ticks_, static_cast<double>(stats.corrected_ticks - latest_.corrected_ticks));
    latest_ = stats;
}

std::vector<TableRow> NetworkOverlay::rows() const {
    const ConnectionStats& link = latest_.connection;
    const auto ms = [](Duration duration) { return duration / std::chrono::milliseconds(1); };
    return {
        {"Round trip", fmt::format("{} ms ± {}", ms(link.round_trip), ms(link.jitter)), round_trips_ms_, 100},
        {"Loss in, out", fmt::format("{:.0f}%, {:.0f}%", link.incoming_loss * 100, link.outgoing_loss * 100),
         losses_percent_, 10},
        {"Bandwidth in, out",
         fmt::format("{:.0f}, {:.0f} kbit/s", link.received_bytes_per_s / bytes_per_kbit,
                     link.sent_bytes_per_s / bytes_per_kbit),
         received_kbit_per_s_, 50},
        {"Corrected ticks", fmt::format("{} of {}", latest_.corrected_ticks, latest_.predicted_ticks),
         corrected_ticks_, 4},
        {"Interpolation", fmt::format("{} ms", ms(latest_.interpolation_delay))},
    };
}

}  // namespace rubble
