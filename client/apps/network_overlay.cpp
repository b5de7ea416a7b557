#include "client/apps/network_overlay.h"

#include <algorithm>

#include <fmt/core.h>

#include "client/paint/palette.h"
#include "client/present/stock_panels.h"
#include "common/net/rates.h"

namespace rubble {
namespace {

constexpr std::size_t graph_samples = 82;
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

Widget NetworkOverlay::panel() const {
    const ConnectionStats& link = latest_.connection;
    const auto ms = [](Duration duration) { return duration / std::chrono::milliseconds(1); };
    Widget table = framed(column_widget({}, 3), 10);
    const auto add = [&](std::string_view label, const std::string& value) {
        table.children.push_back(row_widget({text_widget(label, 12, muted_color), text_widget(value, 12)}));
        table.children.back().children[0].grows = true;
    };
    const auto graph = [&](const std::vector<float>& samples, float least_scale) {
        table.children.push_back(graph_widget(samples, graph_samples, least_scale));
    };
    add("Round trip", fmt::format("{} ms ± {}", ms(link.round_trip), ms(link.jitter)));
    graph(round_trips_ms_, 100);
    add("Loss in, out", fmt::format("{:.0f}%, {:.0f}%", link.incoming_loss * 100, link.outgoing_loss * 100));
    graph(losses_percent_, 10);
    add("Bandwidth in, out", fmt::format("{:.0f}, {:.0f} kbit/s", link.received_bytes_per_s / bytes_per_kbit,
                                         link.sent_bytes_per_s / bytes_per_kbit));
    graph(received_kbit_per_s_, 50);
    add("Corrected ticks", fmt::format("{} of {}", latest_.corrected_ticks, latest_.predicted_ticks));
    graph(corrected_ticks_, 4);
    add("Interpolation", fmt::format("{} ms", ms(latest_.interpolation_delay)));
    return table;
}

}  // namespace rubble
