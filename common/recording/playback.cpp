#include "common/recording/playback.h"

#include <array>
#include <fstream>
#include <utility>

#include "common/core/error.h"
#include "common/recording/tick_cursor.h"

namespace rubble {
namespace {

/// Past this many, the changes that nobody has taken become one rectangle.
constexpr std::size_t max_untaken_changes = 256;

}  // namespace

struct Playback::State {
    State(const std::filesystem::path& path, std::optional<ByteView> contents)
        : file(path, contents),
          cursor(file),
          world(file.setup().level, file.setup().settings.terrain.speck_size) {
        if (!jump_towards(0)) throw InputError("{}: {}", file.name(), file.extent().damage);
    }

    Tick tick() const { return cursor.now().view.tick; }

    void note_change(Rect rect) {
        if (rect.empty()) return;
        if (changes.size() == max_untaken_changes) {
            for (const Rect earlier : std::exchange(changes, {})) rect = enclosing(rect, earlier);
        }
        changes.push_back(rect);
    }

    bool step() {
        try {
            if (needs_jump || !cursor.next()) return false;
        } catch (const InputError& error) {
            file.end_in_damage(tick(), error.what());
            needs_jump = true;
            return false;
        }
        ++ticks_decoded;
        for (const Edit& edit : cursor.now().edits) note_change(world.apply(edit));
        return true;
    }

    /// Goes to the key frame from which `target` is reached, unless the present tick is as near. Returns
    /// false if that turns out to be damaged, which shortens the recording.
    bool jump_towards(Tick target) {
        Tick key_tick = 0;
        try {
            const Segment key = file.key_segment_for(target);
            key_tick = key.first_tick;
            if (!needs_jump && key_tick <= tick() && tick() <= target) return true;
            cursor.jump(key, world);
        } catch (const InputError& error) {
            file.end_in_damage(key_tick == 0 ? 0 : key_tick - 1, error.what());
            needs_jump = true;
            return false;
        }
        needs_jump = false;
        ++ticks_decoded;
        return true;
    }

    RecordingFile file;
    TickCursor cursor;
    World world;
    std::vector<Rect> changes;
    std::uint64_t ticks_decoded = 0;
    /// After damage, the cursor cannot go on until it has jumped to a key frame.
    bool needs_jump = true;
};

Playback::Playback(const std::filesystem::path& path) : state_(std::make_unique<State>(path, std::nullopt)) {}

Playback::Playback(ByteView contents) : state_(std::make_unique<State>("the recording", contents)) {}

Playback::Playback(Playback&&) noexcept = default;
Playback& Playback::operator=(Playback&&) noexcept = default;
Playback::~Playback() = default;

const MatchSetup& Playback::setup() const {
    return state_->file.setup();
}
const Provenance& Playback::provenance() const {
    return state_->file.provenance();
}
const Extent& Playback::extent() const {
    return state_->file.extent();
}
const View& Playback::view() const {
    return state_->cursor.now().view;
}
const World& Playback::world() const {
    return state_->world;
}
std::span<const Event> Playback::events() const {
    return state_->cursor.now().events;
}
std::uint64_t Playback::hash() const {
    return state_->cursor.now().hash;
}
std::uint64_t Playback::ticks_decoded() const {
    return state_->ticks_decoded;
}
std::vector<Rect> Playback::take_changes() {
    return std::exchange(state_->changes, {});
}
bool Playback::step() {
    return state_->step();
}

void Playback::seek(Tick target) {
    const auto ground = [this] { return std::pair(world().terrain_checksum(), world().tiles_checksum()); };
    const auto before = ground();
    target = std::max(target, first_tick());
    // Each failure moves the end back to an earlier key frame.
    while (!state_->jump_towards(std::min(target, last_tick())) && last_tick() > first_tick()) {
    }
    if (ground() != before) state_->note_change(world().terrain().area());
    while (tick() < target && step()) {
    }
}

std::vector<Mark> Playback::marks(int divisions) const {
    const RecordingFile& file = state_->file;
    std::vector<Mark> marks;
    // Counted from 1, so that 0 is none.
    std::array<std::uint64_t, static_cast<std::size_t>(last_event_type) + 1> marked_stretch{};
    try {
        for (std::optional segment = file.key_segment_for(0); segment;
             segment = file.segment_after(*segment)) {
            for (const Event& event : events_of(file, *segment)) {
                const std::uint64_t stretch = 1 + std::uint64_t{event.tick - first_tick()} *
                                                      std::max(divisions, 1) /
                                                      (last_tick() - first_tick() + 1);
                if (std::exchange(marked_stretch[static_cast<std::size_t>(event.type)], stretch) != stretch) {
                    marks.push_back({event.tick, event.type});
                }
            }
        }
    } catch (const InputError&) {
        // The marks end at the damage, as playing will.
    }
    return marks;
}

bool is_recording(const std::filesystem::path& path) {
    std::error_code error;
    if (!std::filesystem::is_regular_file(path, error)) return false;
    std::array<std::uint8_t, recording_signature.size()> first{};
    std::ifstream(path, std::ios::binary).read(reinterpret_cast<char*>(first.data()), first.size());
    return first == recording_signature;
}

}  // namespace rubble
