#include "server/replay/recorder.h"

#include "common/core/error.h"
#include "common/recording/recording_encoder.h"
#include "server/replay/block_writer.h"
#include "server/replay/verifier.h"

namespace rubble {

struct Recorder::State {
    State(OutputFile file, RecorderOptions options) : writer(std::move(file), options) {}
    ~State() { finish(); }

    void finish() {
        if (!std::exchange(is_finished, true)) writer.submit(encoder.finish());
    }

    RecordingEncoder encoder;
    BlockWriter writer;
    bool is_finished = false;
};

Recorder::Recorder(const std::filesystem::path& path, const Simulation& simulation, RecorderOptions options) {
    using enum OutputFile::Opening;
    std::vector<Block> header;
    header.push_back(header_block(own_provenance(), simulation.setup()));
    state_ = std::make_unique<State>(OutputFile(path, options.overwrite ? replace : create), options);
    state_->writer.submit(std::move(header));
    record(simulation, {});
}

Recorder::Recorder(std::unique_ptr<State> state) : state_(std::move(state)) {}
Recorder::Recorder(Recorder&&) noexcept = default;
Recorder& Recorder::operator=(Recorder&&) noexcept = default;
Recorder::~Recorder() = default;

void Recorder::record(const Simulation& simulation, std::span<const Command> commands) {
    if (state_->is_finished || failed()) return;
    std::vector<Block> blocks =
        state_->encoder.add({simulation.view(), simulation.world(), simulation.hashes(), commands,
                             simulation.edits(), simulation.events()});
    if (!blocks.empty()) state_->writer.submit(std::move(blocks));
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

Resumed resume_recording(const std::filesystem::path& path, RecorderOptions options,
                         const ReplayProgress& progress) {
    // It is locked before it is read, so that it cannot grow in between.
    OutputFile output(path, OutputFile::Opening::keep);
    const RecordingFile recording(path);
    Verdict verdict = verify_recording(recording, progress);
    if (verdict.answer != Answer::matched)
        throw InputError("{}: cannot resume it: {}", recording.name(), verdict.text);
    output.cut_to(recording.extent().sound_bytes);
    return {std::move(*verdict.simulation),
            Recorder(std::make_unique<Recorder::State>(std::move(output), options))};
}

}  // namespace rubble
