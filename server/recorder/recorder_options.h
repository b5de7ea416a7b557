#pragma once

#include <cstddef>
#include <cstdint>

namespace rubble {

struct RecorderOptions {
    /// Without it, an existing file is an error.
    bool overwrite = false;
    /// For runs that are not in real time: wait for a slow disk, where a live match gives up on it, and
    /// sync only at the end.
    bool wait_for_disk = false;
    /// The recording stops, sound but cut short, before the file outgrows this.
    std::uint64_t max_file_bytes = UINT64_MAX;
    /// It also stops when this much is waiting for the disk.
    std::size_t max_backlog_bytes = std::size_t{64} << 20;
};

}  // namespace rubble
