#include "server/tools/resume.h"

#include <array>
#include <bit>

#include "common/core/error.h"
#include "server/tools/verifier.h"

namespace rubble {

Resumed resume_recording(const std::filesystem::path& path, RecorderOptions options,
                         const ReplayProgress& progress) {
    // It is locked before it is read, so that it cannot grow in between.
    OutputFile output(path, OutputFile::Opening::keep);
    const RecordingFile recording(path);
    Verdict verdict = verify_recording(recording, progress);
    if (verdict.answer != Answer::matched)
        throw InputError("{}: cannot resume it: {}", recording.name(), verdict.text);
    output.cut_to(recording.extent().sound_bytes);
    // Its segments stay as they are, and the new ones come after tables of their own.
    output.overwrite(recording_signature.size(),
                     std::bit_cast<std::array<std::uint8_t, 4>>(recording_format_version));
    Recorder recorder(std::move(output), recording, *verdict.simulation, options);
    return {std::move(*verdict.simulation), std::move(recorder)};
}

}  // namespace rubble
