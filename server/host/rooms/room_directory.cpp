#include "server/host/rooms/room_directory.h"

#include <algorithm>
#include <random>

#include "common/core/error.h"
#include "common/core/text.h"
#include "server/tools/resume.h"

namespace rubble {

namespace {

/// Draws a seed if there is none, and logs what will be played.
Scenario ready_to_play(Scenario scenario, std::string_view room) {
    if (!scenario.seeded) scenario.setup.seed = std::random_device()();
    for (const std::string& warning : scenario.warnings) log_line(LogLevel::warning, warning, room);
    log_line(LogLevel::info,
             fmt::format("playing {} with seed {}", scenario.setup.level->name, scenario.setup.seed), room);
    return scenario;
}

}  // namespace

RoomDirectory::RoomDirectory(const ServerConfig& config, RoomServices services, Starter start)
    : config_(config), services_(std::move(services)), start_(std::move(start)) {}

RoomOptions RoomDirectory::options_for(const std::string& name, bool is_first) const {
    RoomOptions options = recording_options(config_.recording, name, is_first && !config_.resume,
                                            [this] { return std::max(all().size(), config_.rooms.size()); });
    // A lone room keeps time, as one expects of a match. Its empty rounds would only fill a folder, though.
    options.pause_when_empty = !is_first || config_.rooms.size() > 1 || config_.recording.folder;
    return options;
}

Room RoomDirectory::resume(const RoomPlan& plan) const {
    ThrottledLog progress(LogLevel::info, 0.5, 1);
    Resumed resumed = resume_recording(*config_.resume, {}, [&](Tick done, Tick total) {
        progress.write(std::chrono::steady_clock::now(), fmt::format("replaying tick {} of {}", done, total),
                       plan.name);
    });
    log_line(LogLevel::info,
             fmt::format("resuming {} at tick {}", config_.resume->string(), resumed.simulation.tick()),
             plan.name);
    return {std::move(resumed), plan.scenario.ticks, options_for(plan.name, true)};
}

void RoomDirectory::open_planned() {
    if (config_.recording.folder) {
        std::error_code error;
        std::filesystem::create_directories(*config_.recording.folder, error);
        if (error) throw InputError("{}: {}", config_.recording.folder->string(), error.message());
    }
    for (const RoomPlan& plan : config_.rooms) {
        const bool first = &plan == &config_.rooms.front();
        add(plan.name, first && config_.resume
                           ? resume(plan)
                           : Room(ready_to_play(plan.scenario, plan.name), options_for(plan.name, first)));
    }
}

std::shared_ptr<HostedRoom> RoomDirectory::open(const std::string& name, Scenario scenario) {
    check_room_name(name);
    const std::lock_guard opening(opening_mutex_);
    if (find(name)) throw InputError("there is a room named {} already", name);
    if (all().size() >= config_.max_rooms)
        throw InputError("the server has its {} rooms (--max-rooms)", config_.max_rooms);
    return add(name, Room(ready_to_play(std::move(scenario), name), options_for(name, false)));
}

std::shared_ptr<HostedRoom> RoomDirectory::add(const std::string& name, Room room) {
    auto hosted = std::make_shared<HostedRoom>(name, std::move(room), services_);
    start_(hosted);
    const std::lock_guard lock(mutex_);
    if (stopped_) hosted->stop(*stopped_);
    rooms_.push_back(hosted);
    return hosted;
}

void RoomDirectory::change_level(HostedRoom& room, Scenario scenario) {
    room.modify([&](Room& match) { match.change_level(ready_to_play(std::move(scenario), room.name())); });
}

std::shared_ptr<HostedRoom> RoomDirectory::find(std::string_view name) const {
    const std::string wanted = lower_case(name);
    const std::lock_guard lock(mutex_);
    for (const auto& room : rooms_) {
        if (!room->closing() && (wanted.empty() || lower_case(room->name()) == wanted)) return room;
    }
    return nullptr;
}

RoomDirectory::Rooms RoomDirectory::all() const {
    const std::lock_guard lock(mutex_);
    return rooms_;
}

RoomDirectory::Rooms RoomDirectory::take_finished() {
    const std::lock_guard lock(mutex_);
    Rooms finished;
    Rooms others;
    for (auto& room : rooms_) (room->finished() ? finished : others).push_back(std::move(room));
    rooms_ = std::move(others);
    return finished;
}

void RoomDirectory::stop_all(const DisconnectReason& why) {
    const std::lock_guard lock(mutex_);
    stopped_ = why;
    for (const auto& room : rooms_) room->stop(why);
}

}  // namespace rubble
