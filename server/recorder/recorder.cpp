#include "server/recorder/recorder.h"

#include "common/recording/recording_encoder.h"
#include "server/recorder/section_writer.h"

namespace rubble {

Provenance own_provenance() {
    return {simulation_revision, physics_fingerprint(), "Rubble " RUBBLE_VERSION ", " RUBBLE_TOOLCHAIN};
}

struct Recorder::State {
    State(OutputFile file, RecorderOptions options) : writer(std::move(file), options) {}
    ~State() { finish(); }

    void finish() {
        if (!std::exchange(is_finished, true)) writer.submit(encoder.finish());
    }

    RecordingEncoder encoder;
    SectionWriter writer;
    bool is_finished = false;
};

Recorder::Recorder(const std::filesystem::path& path, const Simulation& simulation, RecorderOptions options) {
    using enum OutputFile::Opening;
    std::vector<Section> header;
    header.push_back(header_section(own_provenance(), simulation.setup()));
    state_ = std::make_unique<State>(OutputFile(path, options.overwrite ? replace : create), options);
    state_->writer.submit(std::move(header));
    record(simulation, {});
}

Recorder::Recorder(OutputFile file, RecorderOptions options)
    : state_(std::make_unique<State>(std::move(file), options)) {}
Recorder::Recorder(Recorder&&) noexcept = default;
Recorder& Recorder::operator=(Recorder&&) noexcept = default;
Recorder::~Recorder() = default;

void Recorder::record(const Simulation& simulation, std::span<const Command> commands) {
    if (state_->is_finished || failed()) return;
    std::vector<Section> sections =
        state_->encoder.add({simulation.view(), simulation.world(), simulation.hashes(), commands,
                             simulation.edits(), simulation.events()});
    if (!sections.empty()) state_->writer.submit(std::move(sections));
}

bool Recorder::wait() {
    finish();
    state_->writer.wait();
    return !failed();
}

void Recorder::finish() {
    state_->finish();
}
bool Recorder::closed() const {
    return state_->writer.closed();
}
std::optional<std::string> Recorder::take_warning() {
    return state_->writer.take_warning();
}
bool Recorder::failed() const {
    return state_->writer.failed();
}
std::uint64_t Recorder::file_bytes() const {
    return state_->writer.file_bytes();
}

}  // namespace rubble
