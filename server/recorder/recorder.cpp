#include "server/recorder/recorder.h"

#include <utility>

#include "common/recording/recording_encoder.h"
#include "server/recorder/section_writer.h"

namespace rubble {
namespace {

std::function<OutputFile()> already_open(OutputFile file) {
    return [shared = std::make_shared<OutputFile>(std::move(file))] { return std::move(*shared); };
}

FileChain followed_by(const FileChain& earlier, const std::filesystem::path& path) {
    const std::string name = path.filename().string();
    return {earlier.count == 0 ? name : earlier.first, name, earlier.count + 1};
}

}  // namespace

Provenance own_provenance() {
    return {simulation_revision, physics_fingerprint(), "Rubble " RUBBLE_VERSION ", " RUBBLE_TOOLCHAIN};
}

RecordingTarget RecordingTarget::opened() const {
    return {already_open(open()), options};
}

struct Recorder::State {
    State(std::function<OutputFile()> open, std::function<Section()> header, RecorderOptions options)
        : writer(std::move(open), std::move(header), options) {}
    ~State() { finish(); }

    void finish() {
        if (!std::exchange(is_finished, true)) writer.submit(encoder.finish());
    }

    RecordingEncoder encoder;
    SectionWriter writer;
    RecordedSoFar so_far;
    bool is_finished = false;
};

Recorder::Recorder(const std::filesystem::path& path, const Simulation& simulation, RecorderOptions options)
    : Recorder({already_open(OutputFile(
                    path, options.overwrite ? OutputFile::Opening::replace : OutputFile::Opening::create)),
                options},
               simulation.setup(), std::nullopt, 0) {
    record(simulation, {});
}

Recorder::Recorder(RecordingTarget target, const MatchSetup& setup,
                   const std::optional<RecordedSoFar>& earlier, Tick first_tick) {
    const auto files = std::make_shared<std::promise<FileChain>>();
    std::shared_future<FileChain> promised = files->get_future();
    const auto open = [files, earlier, open_file = std::move(target.open)] {
        const FileChain before = earlier ? earlier->files.get() : FileChain();
        try {
            OutputFile file = open_file();
            files->set_value(followed_by(before, file.path()));
            return file;
        } catch (const std::exception&) {
            files->set_value(followed_by(before, {}));
            throw;
        }
    };
    const auto header = [setup, earlier, first_tick] {
        const Provenance provenance = own_provenance();
        if (!earlier) return header_section(provenance, setup);
        return header_section(provenance, setup,
                              Continuation{first_tick, earlier->files.get(), earlier->tick, earlier->hash});
    };
    state_ = std::make_unique<State>(open, header, target.options);
    state_->so_far.files = std::move(promised);
}

Recorder::Recorder(OutputFile file, const RecordingFile& recording, const Simulation& simulation,
                   RecorderOptions options)
    : state_(std::make_unique<State>(already_open(std::move(file)), nullptr, options)) {
    std::promise<FileChain> files;
    files.set_value(followed_by(recording.continuation().value_or(Continuation()).earlier, recording.path()));
    state_->so_far = {files.get_future(), simulation.tick(), simulation.hashes().whole()};
}

Recorder::Recorder(Recorder&&) noexcept = default;
Recorder& Recorder::operator=(Recorder&&) noexcept = default;
Recorder::~Recorder() = default;

void Recorder::record(const Simulation& simulation, std::span<const Command> commands) {
    if (state_->is_finished) return;
    // Even after a failure, so that the next file tells of the ticks that this one lacks.
    state_->so_far.tick = simulation.tick();
    state_->so_far.hash = simulation.hashes().whole();
    if (failed()) return;
    std::vector<Section> sections =
        state_->encoder.add({simulation.view(), simulation.world(), simulation.hashes(), commands,
                             simulation.edits(), simulation.events()});
    if (!sections.empty()) state_->writer.submit(std::move(sections));
}

const RecordedSoFar& Recorder::so_far() const {
    return state_->so_far;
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
std::uint64_t Recorder::synced_bytes() const {
    return state_->writer.synced_bytes();
}

}  // namespace rubble
