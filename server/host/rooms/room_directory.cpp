#include "server/host/rooms/room_directory.h"

#include <algorithm>
#include <random>

#include "common/core/error.h"
#include "common/core/text.h"
#include "server/tools/parallel.h"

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

RoomOptions RoomDirectory::options_for(const std::string& name, bool is_first, const RecordingPolicy& policy,
                                       std::uint64_t last_file_number) const {
    const auto count_rooms = [this] { return std::max(all().size(), config_.rooms.size()); };
    // A lone room keeps time, as one expects of a match.
    return {room_recording(policy, name, is_first, last_file_number, count_rooms),
            !is_first || config_.rooms.size() > 1};
}

Room RoomDirectory::resume(const RoomPlan& plan, bool is_first) const {
    const RecordingPolicy& policy = config_.recording;
    const bool is_named = is_first && policy.folder && !config_.resume->empty();
    std::vector<RoomFile> files = recordings_of(policy, plan.name, is_first);
    const std::uint64_t last_number = files.empty() ? 0 : files.front().number;
    if (is_named) {
        files.clear();
        if (std::error_code absent; std::filesystem::exists(*config_.resume, absent))
            files.push_back({*config_.resume});
    }
    RoomOptions options = options_for(plan.name, is_first, policy, last_number);
    for (const RoomFile& file : files) options.resuming.recordings.push_back(file.path);
    if (is_first) options.resuming.first_recording = policy.file;
    options.resuming.is_named = is_named;
    options.resuming.progress = progress_reports(
        [&](const std::string& line) { log_line(LogLevel::info, "resuming: " + line, plan.name); });
    return Room(ready_to_play(plan.scenario, plan.name), options);
}

void RoomDirectory::open_planned() {
    if (config_.recording.folder) {
        std::error_code error;
        std::filesystem::create_directories(*config_.recording.folder, error);
        if (error) throw InputError("{}: {}", config_.recording.folder->string(), error.message());
    }
    const std::vector<RoomPlan>& plans = config_.rooms;
    std::vector<std::optional<Room>> rooms(plans.size());
    if (config_.resume)
        for_each_on_all_cores(plans.size(),
                              [&](std::size_t index) { rooms[index] = resume(plans[index], index == 0); });
    for (std::size_t index = 0; index < plans.size(); ++index) {
        const RoomPlan& plan = plans[index];
        if (!rooms[index])
            rooms[index].emplace(ready_to_play(plan.scenario, plan.name),
                                 options_for(plan.name, index == 0, config_.recording));
        add(plan.name, std::move(*rooms[index]));
    }
}

std::shared_ptr<HostedRoom> RoomDirectory::open(const std::string& name, Scenario scenario) {
    check_room_name(name);
    const std::lock_guard opening(opening_mutex_);
    if (find(name)) throw InputError("there is a room named {} already", name);
    if (all().size() >= config_.max_rooms)
        throw InputError("the server has its {} rooms (--max-rooms)", config_.max_rooms);
    return add(name,
               Room(ready_to_play(std::move(scenario), name), options_for(name, false, config_.recording)));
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

void RoomDirectory::queue_level(HostedRoom& room, Scenario scenario) {
    room.modify([&](Room& match) { match.queue_level(ready_to_play(std::move(scenario), room.name())); });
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
