#include "client/apps/console.h"
#include "client/apps/controls.h"
#include "client/apps/film.h"
#include "client/apps/modes.h"
#include "common/core/error.h"
#include "common/core/text.h"

namespace rubble {
namespace {

constexpr int timeline_divisions = 400;

/// Plays the moments before a tick too, so that its picture has their smoke and its state their events.
void wind_to(Tick tick, Projector& projector, Presenter& presenter) {
    projector.seek(std::int64_t{tick} - effect_memory_ticks);
    presenter.observe();
    while (projector.time() < tick && !projector.at_end()) {
        projector.play(1);
        presenter.observe();
    }
}

void export_film(const ClientCommand& command, Tick end, Projector& projector, Presenter& presenter) {
    const std::unique_ptr<Film> film = start_film(command.export_path, command.frames_per_s);
    const double start = projector.time();
    const double ticks_a_frame = command.speed * ticks_per_second / command.frames_per_s;
    int frames = 0;
    do {
        const double due = std::min<double>(start + frames * ticks_a_frame, end);
        while (projector.time() < due && !projector.at_end()) {
            projector.play(std::min(1.0, due - projector.time()));
            presenter.observe();
        }
        film->add(image_of(presenter.draw(command.size)));
    } while (start + ++frames * ticks_a_frame < end && !stop_requested());
    film->finish();
    log_line(fmt::format("wrote {} frames to {}", frames, printable(command.export_path.string())));
}

void show_in_window(const ClientCommand& command, Tick end, Projector& projector, Presenter& presenter) {
    Window window(command.size);
    std::vector<TimelineMark> marks;
    for (const Mark mark : projector.playback().marks(timeline_divisions))
        marks.push_back({mark.tick, mark.type});
    projector.set_speed(command.speed);
    projector.set_paused(command.tick && !command.seconds);

    TransportControls transport;
    Pacer pacer(ticks_per_second);
    while (!window.closed() && !stop_requested() && (!command.seconds || projector.time() < end)) {
        const Instant now = pacer.wait();
        const Gestures gestures = window.poll();
        control_view(gestures, Seat::viewer, presenter);
        transport.apply(gestures, to_vec(window.picture_size()), projector);
        projector.advance(now);
        presenter.observe();
        presenter.overlays.timeline = {projector.playback().last_tick(), projector.speed(),
                                       projector.paused() || projector.at_end(), marks};
        window.show(presenter.draw(window.picture_size()));
    }
    presenter.overlays.timeline.reset();
    projector.set_paused(true);
}

/// Returns false if the recording is damaged.
bool report_extent(const ClientCommand& command, const Extent& extent) {
    const std::string name = printable(command.recording.string());
    if (extent.ending == FileEnding::cut)
        log_line(fmt::format("{} was cut short at tick {}", name, extent.last_tick));
    if (extent.ending != FileEnding::damaged) return true;
    log_line(fmt::format("{} is damaged after tick {}: {}", name, extent.last_tick, extent.damage));
    return false;
}

}  // namespace

int watch_recording(const ClientCommand& command) {
    Projector projector(command.recording);
    const Tick last = projector.playback().last_tick();
    const Tick start = command.tick.value_or(0);
    if (start > last) {
        report_extent(command, projector.playback().extent());
        throw InputError("--tick {}: {} ends at tick {}", start, printable(command.recording.string()), last);
    }
    const Tick end = command.seconds ? start + std::min(ticks_in(*command.seconds), last - start) : last;

    Presenter presenter(projector, command);
    if (command.headless && command.export_path.empty()) {
        wind_to(command.tick && !command.seconds ? start : end, projector, presenter);
    } else {
        wind_to(start, projector, presenter);
        (command.headless ? export_film : show_in_window)(command, end, projector, presenter);
    }
    presenter.report();
    return report_extent(command, projector.playback().extent()) ? 0 : 1;
}

}  // namespace rubble
