#include <fmt/core.h>

#include "client/apps/console.h"
#include "client/apps/modes.h"
#include "client/apps/screen.h"
#include "client/apps/video_writer.h"
#include "common/core/error.h"
#include "common/core/text.h"

namespace rubble {
namespace {

void export_video(const ClientCommand& command, Tick end, ReplayPlayer& replay, Screen& screen) {
    const std::unique_ptr<VideoWriter> video = start_video(command.export_path, command.frames_per_s);
    const double start = replay.time();
    const double ticks_a_frame = command.speed * ticks_per_second / command.frames_per_s;
    int frames = 0;
    do {
        const double due = std::min<double>(start + frames * ticks_a_frame, end);
        while (replay.time() < due && !replay.at_end()) {
            replay.play(std::min(1.0, due - replay.time()));
            screen.observe();
        }
        video->add(image_of(screen.draw()));
    } while (start + ++frames * ticks_a_frame < end && !stop_requested());
    video->finish();
    log_line(fmt::format("wrote {} frames to {}", frames, printable(command.export_path.string())));
}

void play_in_window(const ClientCommand& command, Tick end, ReplayPlayer& replay, Screen& screen) {
    replay.set_speed(command.speed);
    replay.set_paused(command.tick && !command.seconds);
    if (!replay.flaw().empty()) screen.match().presenter().notify(replay.flaw(), true);
    Pacer pacer(ticks_per_second);
    while (!screen.closed() && !stop_requested() && (!command.seconds || replay.time() < end)) {
        const Instant now = pacer.wait();
        screen.control(now);
        replay.advance(now);
        screen.observe();
        screen.show();
    }
    screen.match().shows_timeline = false;
    replay.set_paused(true);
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
    ReplayPlayer replay(command.recording);
    const Tick last = replay.playback().last_tick();
    const Tick first = replay.playback().first_tick();
    const Tick start = command.tick.value_or(first);
    if (start < first)
        throw InputError("--tick {}: {} starts at tick {}", start, printable(command.recording.string()),
                         first);
    if (start > last) {
        report_extent(command, replay.playback().extent());
        throw InputError("--tick {}: {} ends at tick {}", start, printable(command.recording.string()), last);
    }
    const Tick end = command.seconds ? start + std::min(ticks_in(*command.seconds), last - start) : last;

    Screen screen(replay, command);
    if (command.headless && command.export_path.empty()) {
        screen.match().seek(command.tick && !command.seconds ? start : end);
    } else {
        screen.match().seek(start);
        (command.headless ? export_video : play_in_window)(command, end, replay, screen);
    }
    screen.report();
    return report_extent(command, replay.playback().extent()) ? 0 : 1;
}

}  // namespace rubble
