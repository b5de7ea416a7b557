#pragma once

#include <cstring>
#include <exception>
#include <functional>
#include <iterator>
#include <map>
#include <set>

#include "client/io/keyring.h"
#include "client/io/live_match.h"
#include "client/io/presented_match.h"
#include "client/io/replay_player.h"
#include "client/library/datagram_queues.h"
#include "client/library/rubble_client.h"
#include "client/paint/debris_look.h"
#include "client/paint/scenery.h"
#include "client/scene/sprites.h"
#include "common/core/error.h"

namespace rubble {

/// What is kept for drawing one level.
struct LevelArt {
    LevelArt(const Level& level, const Settings& settings)
        : debris(level, settings), sprites(level, settings), scenery(level) {}

    DebrisLook debris;
    Sprites sprites;
    Scenery scenery;
    Atlas atlas;
    /// As the caller was last told.
    std::optional<std::size_t> picture_count;
};

/// The widths that the caller has measured, as shares of the font's size.
struct TextWidths {
    /// For a text that has not been measured it guesses, and asks.
    float of(std::string_view text);

    std::map<std::string, float, std::less<>> measured;
    std::size_t measured_bytes = 0;
    std::set<std::string> wanted;
};

/// What the last rubble_present() gave.
struct PresenterOutput {
    TextWidths widths;
    /// Texts have been measured since the display was laid out.
    bool is_stale = false;
    std::vector<std::string> unmeasured;
    std::vector<SoundStart> sounds;
    std::string title;
    std::string pressed;
    std::string draft;
};

}  // namespace rubble

/// A source, and all that the pointers given to the caller point into.
struct RubbleClient {
    /// Held until the live match has closed.
    std::shared_ptr<void> key_lock;
    std::unique_ptr<rubble::Source> source;
    /// One of these is the source.
    rubble::LiveMatch* live = nullptr;
    rubble::ReplayPlayer* replay = nullptr;
    /// The live match's transport, if that is the caller.
    rubble::DatagramQueues* queues = nullptr;
    bool is_spectator = false;

    /// Null while the presenter is off.
    std::unique_ptr<rubble::PresentedMatch> presented;
    rubble::PresenterOutput shown;
    /// Called with the news of each poll, and of each tick that a seek plays.
    std::function<void(std::span<const rubble::Rect>, std::span<const rubble::Event>)> on_news;

    std::uint32_t generation = 0;
    std::uint32_t source_generation = 0;
    std::unique_ptr<rubble::LevelArt> art;
    std::vector<rubble::Rect> changes;
    std::vector<rubble::Event> events;
    std::string failure;
    std::string json;
    rubble::Image picture;
    std::vector<rubble::LayerFigure> figures;
};

// The conventions of rubble_client.h, each in one place.
namespace rubble {

void set_last_error(const char* message) noexcept;

/// Runs a function's body so that no exception leaves it.
template <typename Result, typename Body>
Result guarded(Result on_failure, Body body) noexcept {
    try {
        return body();
    } catch (const std::exception& error) {
        set_last_error(error.what());
    } catch (...) {
        set_last_error("an unknown error");
    }
    return on_failure;
}

template <typename Value>
Value& required(Value* pointer, std::string_view name) {
    if (pointer == nullptr) throw InputError("{} is NULL", name);
    return *pointer;
}

/// For a body that returns a count, or 0.
template <typename Body>
std::int32_t with_client(RubbleClient* client, Body body) noexcept {
    return guarded<std::int32_t>(-1, [&] { return body(required(client, "the client")); });
}

inline std::string text_or_empty(const char* text) {
    return text != nullptr ? text : "";
}

/// The key for a caller who gives none. `folder` may be empty. Each kind of build defines this.
KeptKey default_key(const std::string& folder, const std::string& name);
/// The caller owns it.
RubbleClient* new_client(const RubbleOptions& given, std::unique_ptr<Transport> transport);
RubbleClient* new_client(std::unique_ptr<ReplayPlayer> replay);

const Source& match_of(const RubbleClient& client);
LiveMatch& live_of(RubbleClient& client);
/// Takes what the source has done since the last call: its changes are added to the client's.
void take_news(RubbleClient& client);
RubbleEvent c_event(const Event& event);

template <typename Struct>
Struct copy_in(const Struct* from, std::size_t size, std::string_view name) {
    Struct value{};
    std::memcpy(&value, &required(from, name), std::min(size, sizeof value));
    return value;
}

template <typename Struct>
void copy_out(const Struct& value, void* out, std::size_t size) {
    if (out == nullptr) throw InputError("the output is NULL");
    std::memset(out, 0, size);
    std::memcpy(out, &value, std::min(size, sizeof value));
}

/// The caller's array.
struct ListOut {
    void* first;
    std::size_t capacity;
    std::size_t item_size;
};

/// Converts and copies what `items_of` gives for the client, once it has a match.
template <typename Items, typename Convert>
std::int32_t copy_list(RubbleClient* client, ListOut out, Items items_of, Convert convert) noexcept {
    return with_client(client, [&](RubbleClient& self) {
        if (out.first == nullptr && out.capacity > 0) throw InputError("the output is NULL");
        if (self.generation == 0) return 0;
        const auto& items = items_of(self);
        std::size_t index = 0;
        for (auto item = items.begin(); item != items.end() && index < out.capacity; ++item) {
            copy_out(convert(*item), static_cast<char*>(out.first) + index++ * out.item_size, out.item_size);
        }
        return static_cast<std::int32_t>(std::size(items));
    });
}

inline RubblePoint c_point(Vec2 point) {
    return {point.x, point.y};
}

inline RubbleRect c_rect(Rect rect) {
    return {rect.x, rect.y, rect.width, rect.height};
}

inline RubbleColor c_color(Color color) {
    return {color.red, color.green, color.blue, color.alpha};
}

}  // namespace rubble
