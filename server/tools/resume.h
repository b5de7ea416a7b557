#pragma once

#include "server/recorder/recorder.h"
#include "server/tools/progress.h"

namespace rubble {

/// Simulates a recording again, whole or cut short, so that its match can go on. Throws InputError, and
/// leaves the file as it was, if it does not verify or another process is writing it. One with no
/// tick in it gives an EmptyRecordingError.
Resumed resume_recording(const std::filesystem::path& path, RecorderOptions options = {},
                         const ReplayProgress& progress = {});

}  // namespace rubble
