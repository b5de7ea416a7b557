#include "common/recording/v1/segment.h"

#include "common/protocol/format_1.h"

namespace rubble::v1 {

Tables tables() {
    return {Layout::v1(), static_cast<std::uint32_t>(EventType::script_error) + 1};
}

Command read_command(CommandReader& reader, VarintReader& numbers) {
    const std::int32_t kind = numbers.next_signed();
    std::optional<Command> command = reader.read(kind, numbers);
    if (!command) throw InputError("a command is of an unknown kind");
    return std::move(*command);
}

std::vector<Edit> edits_of(const fb::recording::Frame& frame) {
    return read_edits(frame.edits());
}

std::vector<Edit> edits_since_ground(const fb::recording::Views& views) {
    return read_edits(views.edits_since_ground());
}

}  // namespace rubble::v1
