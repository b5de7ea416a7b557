#include "server/host/rooms/room_directory.h"

#include <algorithm>
#include <random>
#include <thread>

#include "common/core/error.h"
#include "common/core/text.h"
#include "server/host/rooms/player_rooms.h"
#include "server/recorder/progress.h"
#include "server/tools/parallel.h"

namespace rubble {

namespace {

/// Draws a seed if there is none, and logs the scenario's warnings.
Scenario ready_to_play(Scenario scenario, std::string_view room) {
    if (!scenario.seeded) scenario.setup.seed = std::random_device()();
    for (const std::string& warning : scenario.warnings) log_line(LogLevel::warning, warning, room);
    return scenario;
}

void log_playing(const MatchSetup& setup, std::string_view room) {
    log_line(LogLevel::info, fmt::format("playing {} with seed {}", setup.level->name, setup.seed), room);
}

void make_folder(const std::filesystem::path& folder) {
    std::error_code error;
    if (!folder.empty()) std::filesystem::create_directories(folder, error);
    if (error) throw InputError("{}: {}", folder.string(), error.message());
}

}  // namespace

RoomDirectory::RoomDirectory(const ServerConfig& config, LevelLibrary& levels, RoomServices services,
                             Starter start)
    : config_(config), levels_(levels), services_(std::move(services)), start_(std::move(start)) {}

std::vector<std::string> RoomDirectory::rooms_with_space(const std::string& besides) const {
    constexpr std::size_t max_rooms_offered = 5;
    std::vector<std::string> names;
    for (const auto& room : listed()) {
        if (room->has_space() && room->name() != besides && names.size() < max_rooms_offered)
            names.push_back(room->name());
    }
    return names;
}

RoomOptions RoomDirectory::options_for(const std::string& name, bool is_first) const {
    const auto count_rooms = [this] { return std::max(all().size(), config_.rooms.size()); };
    RoomOptions options;
    options.recording = room_recording(config_.recording, name, is_first, count_rooms);
    // A lone room keeps time, as one expects of a match.
    options.pause_when_empty = !is_first || config_.rooms.size() > 1;
    options.bots = config_.bots;
    options.save = saves_.path_for(name);
    options.checkpoint_every = config_.checkpoint_every;
    options.clock = Instant::clock::now;
    options.other_rooms = [this, name] { return rooms_with_space(name); };
    return options;
}

RoomResuming RoomDirectory::resuming_for(const RoomPlan& plan, bool is_first) const {
    RoomResuming resuming;
    if (!config_.resume) return resuming;
    resuming.is_asked_for = true;
    resuming.keeps_setup = plan.source.path.empty() && !config_.save;
    if (is_first) resuming.first_recording = config_.recording.file;
    resuming.is_named = is_first && !config_.resume->empty();
    if (!resuming.is_named || !config_.recording.folder) {
        resuming.recordings = recordings_of(config_.recording, plan.name, is_first);
    } else if (std::error_code absent; std::filesystem::exists(*config_.resume, absent)) {
        resuming.recordings = {*config_.resume};
    }
    return resuming;
}

Room RoomDirectory::make_room(const std::string& name, Scenario scenario, RoomOptions options) const {
    options.resuming.load_level = [this, name](const std::string& level) {
        return ready_to_play(levels_.load(level), name);
    };
    options.resuming.progress = progress_reports(
        [name](const std::string& line) { log_line(LogLevel::info, "replaying: " + line, name); });
    Room room(ready_to_play(std::move(scenario), name), options);
    for (const Notice& notice : room.take_notices()) {
        log_lines(notice.warning ? LogLevel::warning : LogLevel::info,
                  (notice.from_rules ? "rules: " : "") + notice.text, name);
    }
    log_playing(room.simulation().setup(), name);
    // Loaded before the first tick, which may be the last of the round that asked for it.
    if (const std::optional<std::string> next = room.take_level_request()) {
        try {
            room.queue_level(ready_to_play(levels_.load(*next), name), *next);
        } catch (const InputError& error) {
            log_line(LogLevel::warning, ignored_level_text(*next, error), name);
        }
    }
    return room;
}

void RoomDirectory::open_planned() {
    if (config_.recording.folder) make_folder(*config_.recording.folder);
    if (config_.save) make_folder(config_.save->parent_path());
    const std::vector<RoomPlan>& plans = config_.rooms;
    std::vector<std::optional<Room>> rooms(plans.size());
    const auto make = [&](std::size_t index) {
        RoomOptions options = options_for(plans[index].name, index == 0);
        options.resuming = resuming_for(plans[index], index == 0);
        rooms[index] = make_room(plans[index].name, plans[index].scenario, std::move(options));
    };
    if (config_.resume || config_.save) for_each_on_all_cores(plans.size(), make);
    for (std::size_t index = 0; index < plans.size(); ++index) {
        if (!rooms[index]) make(index);
        add(plans[index].name, std::move(*rooms[index]), std::nullopt, RoomKind::regular);
    }
    for (const auto& [name, level, is_by_player] : saves_.opened_rooms()) {
        try {
            open(
                name, level.empty() ? config_.default_scenario : levels_.load(level), level,
                is_by_player ? player_room_kind(name).value_or(RoomKind::player_private) : RoomKind::regular);
        } catch (const InputError& error) {
            log_line(LogLevel::error, fmt::format("the room stays closed: {}", error.what()), name);
        }
    }
}

/// A room that is closing holds its save until its clients have gone.
void RoomDirectory::wait_for_save_of(const std::string& name) const {
    const auto holds_it = [&](const std::shared_ptr<HostedRoom>& room) {
        return room->closing() && !room->finished() && lower_case(room->name()) == lower_case(name);
    };
    const Instant deadline = Instant::clock::now() + std::chrono::seconds(15);
    while (config_.save && std::ranges::any_of(all(), holds_it) && Instant::clock::now() < deadline)
        std::this_thread::sleep_for(duration_of(1));
}

std::shared_ptr<HostedRoom> RoomDirectory::open(const std::string& name, Scenario scenario,
                                                const std::string& level_name, RoomKind kind) {
    check_room_name(name);
    wait_for_save_of(name);
    const std::lock_guard opening(opening_mutex_);
    if (find(name)) throw InputError("there is a room named {} already", name);
    if (all().size() >= config_.max_rooms)
        throw InputError("the server has its {} rooms (--max-rooms)", config_.max_rooms);
    return add(name, make_room(name, std::move(scenario), options_for(name, false)), level_name, kind);
}

std::shared_ptr<HostedRoom> RoomDirectory::add(const std::string& name, Room room,
                                               const std::optional<std::string>& opened_with, RoomKind kind) {
    saves_.label(room, name, opened_with, kind != RoomKind::regular);
    RoomServices services = services_;
    services.ended = [this, name, kind,
                      is_planned = !opened_with](std::optional<DisconnectCode> stopped_for) {
        // A room of the command line that has played its `ticks` may be given more at the next start.
        if (stopped_for ? *stopped_for == DisconnectCode::shutting_down : is_planned) return;
        kind == RoomKind::regular ? saves_.set_aside(name) : saves_.remove(name);
    };
    auto hosted = std::make_shared<HostedRoom>(name, std::move(room), std::move(services), kind);
    start_(hosted);
    const std::lock_guard lock(mutex_);
    if (stopped_) hosted->stop(*stopped_);
    rooms_.push_back(hosted);
    return hosted;
}

void RoomDirectory::change_level(HostedRoom& room, Scenario scenario, const std::string& name) {
    scenario = ready_to_play(std::move(scenario), room.name());
    log_playing(scenario.setup, room.name());
    room.modify([&](Room& match) { match.change_level(std::move(scenario), name); });
}

void RoomDirectory::queue_level(HostedRoom& room, Scenario scenario, const std::string& name) {
    scenario = ready_to_play(std::move(scenario), room.name());
    log_playing(scenario.setup, room.name());
    room.modify([&](Room& match) { match.queue_level(std::move(scenario), name); });
}

std::shared_ptr<HostedRoom> RoomDirectory::find(std::string_view name) const {
    const std::string wanted = lower_case(name);
    const std::lock_guard lock(mutex_);
    for (const auto& room : rooms_) {
        const bool is_wanted =
            wanted.empty() ? room->kind() == RoomKind::regular : lower_case(room->name()) == wanted;
        if (is_wanted && !room->closing()) return room;
    }
    return nullptr;
}

RoomDirectory::Rooms RoomDirectory::all() const {
    const std::lock_guard lock(mutex_);
    return rooms_;
}

RoomDirectory::Rooms RoomDirectory::listed() const {
    Rooms rooms = all();
    std::erase_if(
        rooms, [](const auto& room) { return room->kind() == RoomKind::player_private || room->closing(); });
    return rooms;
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
