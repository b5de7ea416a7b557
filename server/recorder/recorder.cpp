#include "server/recorder/recorder.h"

#include <algorithm>
#include <iterator>
#include <utility>

#include "common/recording/recording_encoder.h"

namespace rubble {
namespace {

constexpr Tick max_checkpoint_delay_ticks = 60 * ticks_per_second;
/// A prime, so that it does not keep step with rules that work in a cycle.
constexpr Tick coroutine_poll_ticks = 29;

std::function<OutputFile()> already_open(OutputFile file) {
    return [shared = std::make_shared<OutputFile>(std::move(file))] { return std::move(*shared); };
}

TickRecord tick_record(const Simulation& simulation, std::span<const Command> commands) {
    return {simulation.view(), simulation.world(), simulation.hashes(),
            commands,          simulation.edits(), simulation.events()};
}

Section checkpoint_section(const Checkpoint& checkpoint, Tick tick) {
    return {checkpoint.is_exact() ? SectionKind::checkpoint : SectionKind::inexact_checkpoint,
            tick,
            {},
            [checkpoint] { return checkpoint.encode(); }};
}

}  // namespace

Provenance own_provenance() {
    return {simulation_revision, physics_fingerprint(), "Rubble " RUBBLE_VERSION ", " RUBBLE_TOOLCHAIN};
}

Bytes checkpoint_file(const Simulation& simulation) {
    Bytes file;
    const auto append = [&](const std::vector<Section>& sections) {
        for (const Section& section : sections)
            std::ranges::copy(seal_section(section, file.size()), std::back_inserter(file));
    };
    append(
        {header_section(own_provenance(), simulation.setup(), simulation.tick(), {.needs_checkpoint = true}),
         checkpoint_section(simulation.checkpoint(), simulation.tick())});
    RecordingEncoder encoder;
    append(encoder.add(tick_record(simulation, {})));
    append(encoder.finish());
    return file;
}

RecordingTarget RecordingTarget::opened() const {
    return {already_open(open()), options};
}

struct Recorder::State {
    State(std::function<OutputFile()> open, std::function<Section()> header, RecorderOptions options,
          Tick now)
        : writer(std::move(open), std::move(header), options),
          checkpoint_every(options.checkpoint_every),
          tick(now) {}
    ~State() { finish(); }

    bool is_writing() const { return !is_finished && !writer.failed(); }

    void submit(std::vector<Section> sections, bool sync = false) {
        if (!notes.empty())
            sections.insert(sections.begin(),
                            {SectionKind::notes, tick, encode_notes(std::exchange(notes, {}))});
        // With nothing new, an empty notes section is what wakes the writer to sync.
        if (sections.empty() && sync) sections.push_back({SectionKind::notes, tick, encode_notes({})});
        if (!sections.empty()) writer.submit({std::move(sections), tick, sync});
    }

    Checkpoint take_checkpoint(const Simulation& simulation) {
        Checkpoint checkpoint = simulation.checkpoint();
        checkpoint_tick = tick;
        is_checkpoint_exact = checkpoint.is_exact();
        return checkpoint;
    }

    void finish() {
        if (!std::exchange(is_finished, true)) submit(encoder.finish());
    }

    RecordingEncoder encoder;
    SectionWriter writer;
    Tick checkpoint_every;
    Tick tick;
    Tick checkpoint_tick = 0;
    bool is_checkpoint_exact = true;
    Tick ask_again_tick = 0;
    NoteChanges notes;
    bool is_finished = false;
};

Recorder::Recorder(const std::filesystem::path& path, const Simulation& simulation, RecorderOptions options,
                   const FileLabel& label)
    : Recorder({already_open(OutputFile(
                    path, options.overwrite ? OutputFile::Opening::replace : OutputFile::Opening::create)),
                options},
               simulation, label, {}) {}

Recorder::Recorder(RecordingTarget target, const Simulation& simulation, const FileLabel& label,
                   const Notes& notes, std::span<const Command> commands) {
    const auto header = [setup = simulation.setup(), first_tick = simulation.tick(), label] {
        return header_section(own_provenance(), setup, first_tick, label);
    };
    state_ = std::make_unique<State>(std::move(target.open), header, target.options, simulation.tick());
    state_->notes.insert(notes.begin(), notes.end());
    const Checkpoint checkpoint = state_->take_checkpoint(simulation);
    TickRecord first = tick_record(simulation, commands);
    first.make_world = [checkpoint] { return checkpoint.world(); };
    std::vector<Section> sections = state_->encoder.add(first);
    // The checkpoint lies before the first segment's last section, so no file has a tick without one.
    sections.insert(sections.begin(), checkpoint_section(checkpoint, simulation.tick()));
    state_->submit(std::move(sections), !notes.empty());
}

Recorder::Recorder(ResumedFile resumed, const Simulation& simulation, RecorderOptions options) {
    const auto open = [reopen = already_open(std::move(resumed.file)), sound_bytes = resumed.sound_bytes] {
        OutputFile file = reopen();
        file.cut_to(sound_bytes);
        note_unwritten_ticks(file.path(), 0);
        return file;
    };
    state_ = std::make_unique<State>(open, nullptr, options, simulation.tick());
    state_->checkpoint_tick = resumed.last_checkpoint;
}

Recorder::Recorder(Recorder&&) noexcept = default;
Recorder& Recorder::operator=(Recorder&&) noexcept = default;
Recorder::~Recorder() = default;

void Recorder::record(const Simulation& simulation, std::span<const Command> commands) {
    if (!state_->is_writing()) return;
    state_->tick = simulation.tick();
    std::vector<Section> sections = state_->encoder.add(tick_record(simulation, commands));
    if (!sections.empty()) state_->submit(std::move(sections));
    if (state_->checkpoint_every != 0 && is_checkpoint_due(simulation, state_->checkpoint_every))
        add_checkpoint(simulation);
}

void Recorder::change_notes(const NoteChanges& changes) {
    if (!state_->is_writing()) return;
    for (const auto& [key, value] : changes) state_->notes[key] = value;
}

void Recorder::flush(bool sync) {
    if (state_->is_writing()) state_->submit(state_->encoder.close_segment(), sync);
}

bool Recorder::can_checkpoint_exactly(const Simulation& simulation) {
    if (simulation.tick() < state_->ask_again_tick) return false;
    if (simulation.can_checkpoint_exactly()) return true;
    state_->ask_again_tick = simulation.tick() + coroutine_poll_ticks;
    return false;
}

bool Recorder::is_checkpoint_due(const Simulation& simulation, Tick interval) {
    const Tick elapsed = simulation.tick() - state_->checkpoint_tick;
    if (elapsed < interval && (state_->is_checkpoint_exact || elapsed == 0)) return false;
    return elapsed >= std::uint64_t{interval} + max_checkpoint_delay_ticks ||
           can_checkpoint_exactly(simulation);
}

void Recorder::add_checkpoint(const Simulation& simulation) {
    if (!state_->is_writing()) return;
    // The ticks go first and alone, so that they do not wait while the checkpoint is encoded.
    flush(false);
    state_->submit({checkpoint_section(state_->take_checkpoint(simulation), simulation.tick())});
}

Tick Recorder::last_checkpoint() const {
    return state_->checkpoint_tick;
}

void Recorder::finish() {
    state_->finish();
}

bool Recorder::wait() {
    finish();
    wait_until_written();
    return !failed();
}

void Recorder::wait_until_written() {
    state_->writer.wait();
}

WriteStatus Recorder::status() const {
    return state_->writer.status();
}

std::optional<std::string> Recorder::take_warning() {
    return state_->writer.take_warning();
}

bool Recorder::failed() const {
    return state_->writer.failed();
}

}  // namespace rubble
