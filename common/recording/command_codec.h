#pragma once

#include <array>
#include <map>
#include <span>
#include <string>
#include <vector>

#include "common/recording/deltas.h"
#include "common/world/command.h"
#include "common/world/limits.h"

// One segment's commands as numbers, in the layout that schema/recording.fbs gives.
namespace rubble {

/// A name that is too long is cut to this, which is still too long, so its command still does nothing.
inline constexpr std::size_t max_recorded_name_bytes = max_name_bytes + 1;

/// Move, jump, fire, carve, aim, weapon, and the target's x and y.
using InputFields = std::array<std::int32_t, 8>;

class CommandWriter {
public:
    void add_tick(std::span<const Command> commands);

    const std::vector<std::string>& players() const { return players_; }
    const Bytes& numbers() const { return numbers_; }

private:
    void put(std::initializer_list<std::int32_t> numbers);
    std::size_t put_player(const std::string& name);
    void put_fields(const Join& join);
    void put_fields(const Leave& leave);
    void put_fields(const SetInput& set);
    void put_fields(const Carve& carve);
    void put_fields(const Fill& fill);
    void put_fields(const Shatter& shatter);
    void put_fields(const Shoot& shoot);
    static void put_fields(const Restart& /*restart*/) {}
    static void put_fields(const PlayerCommand& /*command*/) {}
    static void put_fields(const Signal& /*signal*/) {}

    std::vector<std::string> players_;
    std::map<std::string, std::size_t> player_indexes_;
    std::vector<InputFields> last_inputs_;
    Bytes numbers_;
};

/// Throws InputError. The bytes must outlive it.
class CommandReader {
public:
    CommandReader(std::vector<std::string> players, ByteView numbers);

    std::vector<Command> next_tick(std::size_t max_commands);

private:
    Command next_command();
    Join next_join();
    SetInput next_input();
    Pixel next_pixel();
    Vec2 next_vector();

    std::vector<std::string> players_;
    std::vector<InputFields> last_inputs_;
    VarintReader numbers_;
};

}  // namespace rubble
