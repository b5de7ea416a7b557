#pragma once

#include <array>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "common/recording/deltas.h"
#include "common/world/command.h"
#include "common/world/fields/input_fields.h"
#include "common/world/limits.h"

// The fields of one segment's commands as numbers, in the layout that schema/recording.fbs gives.
namespace rubble {

/// A name that is too long is cut to this, which is still too long, so its command still does nothing.
inline constexpr std::size_t max_recorded_name_bytes = max_name_bytes + 1;

using InputFields = std::array<std::int32_t, input_fields.size()>;

class CommandWriter {
public:
    /// Valid until the next call.
    ByteView fields_of(const Command& command);

    const std::vector<std::string>& players() const { return players_; }

private:
    void put(std::initializer_list<std::int32_t> numbers);
    void put_text(std::string_view text);
    std::size_t put_player(const std::string& name);
    void put_fields(const Join& join);
    void put_fields(const Leave& leave);
    void put_fields(const SetInput& set);
    void put_fields(const Carve& carve);
    void put_fields(const Fill& fill);
    void put_fields(const Shatter& shatter);
    void put_fields(const Shoot& shoot);
    static void put_fields(const Restart& /*restart*/) {}
    void put_fields(const PlayerCommand& command);
    void put_fields(const Signal& signal);

    std::vector<std::string> players_;
    std::map<std::string, std::size_t> player_indexes_;
    std::vector<InputFields> last_inputs_;
    Bytes numbers_;
};

class CommandReader {
public:
    explicit CommandReader(std::vector<std::string> players);

    /// Takes the fields that this build knows. Nothing if it does not know the kind. Throws InputError.
    std::optional<Command> read(std::int32_t kind, VarintReader& fields);
    /// The same where `fields` ends with the command, so that optional fields can follow the fixed ones.
    std::optional<Command> read_record(std::int32_t kind, VarintReader& fields);

private:
    const std::string& read_player(VarintReader& fields) const;
    Join read_join(VarintReader& fields) const;
    SetInput read_input(VarintReader& fields);

    std::vector<std::string> players_;
    std::vector<InputFields> last_inputs_;
};

}  // namespace rubble
