#include "common/protocol/client_messages.h"

#include "common/protocol/flat.h"
#include "common/world/arguments.h"
#include "common/world/limits.h"
#include "schema/wire_generated.h"

namespace rubble {
namespace {

constexpr std::uint8_t jump_button = 1;
constexpr std::uint8_t fire_button = 2;
constexpr std::uint8_t carve_button = 4;
constexpr std::uint8_t up_button = 8;
constexpr std::uint8_t down_button = 16;
constexpr std::uint8_t pointer_follows = 32;

Pixel within_world(Pixel point) {
    return {std::clamp(point.x, -max_coordinate_px, max_coordinate_px),
            std::clamp(point.y, -max_coordinate_px, max_coordinate_px)};
}

fb::InputRun write_run(const Input& input, std::size_t ticks, bool has_pointer) {
    const int buttons = (input.jump ? jump_button : 0) | (input.fire ? fire_button : 0) |
                        (input.carve ? carve_button : 0) | (input.climb < 0 ? up_button : 0) |
                        (input.climb > 0 ? down_button : 0) | (has_pointer ? pointer_follows : 0);
    return {input.aim, static_cast<std::uint8_t>(ticks), input.move, static_cast<std::uint8_t>(buttons),
            input.weapon};
}

Input read_run(const fb::InputRun& run) {
    return {.move = run.move(),
            .jump = (run.buttons() & jump_button) != 0,
            .fire = (run.buttons() & fire_button) != 0,
            .carve = (run.buttons() & carve_button) != 0,
            .aim = run.aim(),
            .weapon = run.weapon(),
            .climb = static_cast<std::int8_t>(((run.buttons() & down_button) != 0 ? 1 : 0) -
                                              ((run.buttons() & up_button) != 0 ? 1 : 0))};
}

}  // namespace

Bytes encode_hello(const Hello& hello) {
    flat::Builder builder;
    const auto name = flat::write_text(builder, hello.name);
    flatbuffers::Offset<flatbuffers::Vector<std::uint8_t>> ticket;
    if (hello.ticket) ticket = builder.CreateVector(hello.ticket->data(), hello.ticket->size());
    return flat::finish(builder,
                        fb::CreateHello(builder, name, hello.spectate, static_cast<std::uint8_t>(hello.team),
                                        static_cast<fb::Encoding>(hello.encoding), ticket, hello.level_id,
                                        hello.reads_packed_paint, hello.takes_unacked_baselines));
}

Hello decode_hello(ByteView bytes) {
    const auto& from = flat::verified<fb::Hello>(bytes, "the greeting");
    Hello hello{.name = flat::read_text(from.name(), bytes.size()),
                .spectate = from.spectate(),
                .team = from.team(),
                .encoding = from.encoding() == fb::Encoding::Packed ? Encoding::packed : Encoding::plain,
                .level_id = from.level_id(),
                .reads_packed_paint = from.reads_packed_paint(),
                .takes_unacked_baselines = from.takes_unacked_baselines()};
    const ByteView ticket = flat::read_bytes(from.ticket());
    if (ticket.size() == Ticket().size()) std::ranges::copy(ticket, hello.ticket.emplace().begin());
    return hello;
}

Bytes encode_client_message(const ClientMessage& message) {
    flat::Builder builder;
    flatbuffers::Offset<void> body;
    if (std::holds_alternative<Ready>(message)) body = fb::CreateReady(builder).Union();
    if (std::holds_alternative<Resync>(message)) body = fb::CreateResync(builder).Union();
    if (const auto* repair = std::get_if<Repair>(&message)) {
        body = fb::CreateRepairDirect(builder, &repair->band_checksums).Union();
    }
    if (const auto* command = std::get_if<CommandMessage>(&message)) {
        body = fb::CreateCommandDirect(builder, command->name.c_str(), command->args.c_str(), command->number)
                   .Union();
    }
    // The variant is in the union's order.
    return flat::finish(builder,
                        fb::CreateClientMessage(builder, static_cast<fb::ClientBody>(message.index()), body));
}

ClientMessage decode_client_message(ByteView bytes) {
    const auto& message = flat::verified<fb::ClientMessage>(bytes, "a message");
    if (message.body_as_Ready() != nullptr) return Ready();
    if (message.body_as_Resync() != nullptr) return Resync();
    if (const auto* command = message.body_as_Command()) {
        std::string name = flat::read_text(command->name(), bytes.size());
        check_command_name(name);
        return CommandMessage{std::move(name),
                              canonical_arguments(flat::read_text(command->args(), bytes.size())),
                              command->number()};
    }
    const auto* repair = message.body_as_Repair();
    if (repair == nullptr) return {};
    const auto* bands = repair->band_checksums();
    if (bands == nullptr) return Repair();
    if (bands->size() > max_bands) throw InputError("a request for repair has too many checksums");
    return Repair{{bands->begin(), bands->end()}};
}

Bytes encode_inputs(const Inputs& inputs) {
    std::vector<fb::InputRun> runs;
    std::vector<fb::WirePoint> targets;
    std::vector<fb::WirePoint> pointers;
    Bytes lags;
    Pixel target;
    for (auto first = inputs.inputs.begin(); first != inputs.inputs.end();) {
        const auto last =
            std::find_if(first, inputs.inputs.end(), [&](const Input& next) { return next != *first; });
        const bool has_pointer = !first->carve && first->target != target;
        target = first->target;
        runs.push_back(write_run(*first, last - first, has_pointer));
        if (first->carve) targets.emplace_back(target.x, target.y);
        if (has_pointer) pointers.emplace_back(target.x, target.y);
        lags.push_back(first->lag);
        first = last;
    }
    flat::Builder builder;
    const Pixel middle = inputs.focus.value_or(Pixel());
    const fb::WirePoint focus(middle.x, middle.y);
    return flat::finish(builder, fb::CreateInputsDirect(
                                     builder, inputs.epoch, inputs.edit_count, inputs.first_tick,
                                     runs.empty() ? nullptr : &runs, targets.empty() ? nullptr : &targets,
                                     inputs.focus ? &focus : nullptr, pointers.empty() ? nullptr : &pointers,
                                     std::ranges::count(lags, 0) == std::ssize(lags) ? nullptr : &lags));
}

Inputs decode_inputs(ByteView bytes) {
    const auto& from = flat::verified<fb::Inputs>(bytes, "an input");
    const auto read_point = [](const fb::WirePoint& point) { return within_world({point.x(), point.y()}); };
    Inputs inputs{from.epoch(), from.edit_count(), from.first_tick()};
    if (from.focus() != nullptr) inputs.focus = read_point(*from.focus());
    if (from.runs() == nullptr) return inputs;
    const std::vector<Pixel> targets = flat::read_list(from.targets(), max_input_ticks, read_point);
    const std::vector<Pixel> pointers = flat::read_list(from.pointers(), max_input_ticks, read_point);
    std::array<std::span<const Pixel>, 2> unread{pointers, targets};
    Pixel target;
    ByteView lags = flat::read_bytes(from.lags());
    for (const fb::InputRun* run : *from.runs()) {
        Input input = read_run(*run);
        if (!lags.empty()) {
            input.lag = lags.front();
            lags = lags.subspan(1);
        }
        if (input.carve || (run->buttons() & pointer_follows) != 0) {
            std::span<const Pixel>& points = unread[input.carve ? 1 : 0];
            if (points.empty()) throw InputError("an input lacks its target");
            target = points.front();
            points = points.subspan(1);
        }
        input.target = target;
        if (inputs.inputs.size() + run->ticks() > max_input_ticks)
            throw InputError("inputs cover too many ticks");
        inputs.inputs.insert(inputs.inputs.end(), run->ticks(), normalised(input));
    }
    return inputs;
}

}  // namespace rubble
