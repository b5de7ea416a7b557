#include "server/sim/rules/calls.h"

#include <limits>

#include "common/core/error.h"
#include "common/core/text.h"

namespace rubble {
namespace {

Vec2 read_vector(ScriptCall& call, std::string_view x, std::string_view y, double limit) {
    const auto across = static_cast<float>(call.number(x, -limit, limit));
    return {across, static_cast<float>(call.number(y, -limit, limit))};
}

}  // namespace

Vec2 read_point(ScriptCall& call, std::string_view x, std::string_view y) {
    return read_vector(call, x, y, max_coordinate_px);
}

Vec2 read_velocity(ScriptCall& call) {
    return read_vector(call, "vx", "vy", max_speed_px_per_s);
}

BodyId read_body_id(ScriptCall& call) {
    return static_cast<BodyId>(call.whole("id", 1, std::numeric_limits<int>::max()));
}

std::string read_credit(ScriptCall& call, std::string_view name) {
    if (call.skips()) return {};
    const std::string_view player = call.text(name);
    if (player.size() > max_name_bytes)
        throw InputError("{} must be a player's name, of at most {} bytes", name, max_name_bytes);
    return std::string(player);
}

std::string public_text(std::string_view text) {
    return std::string(cut_to(printable(cut_to(text, max_text_bytes)), max_text_bytes));
}

}  // namespace rubble
