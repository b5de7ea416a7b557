#pragma once

#include <atomic>
#include <condition_variable>
#include <deque>
#include <functional>
#include <mutex>
#include <optional>
#include <thread>
#include <vector>

#include "common/recording/section.h"
#include "server/recorder/output_file.h"

namespace rubble {

inline constexpr Tick default_checkpoint_ticks = 300 * ticks_per_second;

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
    /// In ticks. With 0 there is only the one that the file starts with.
    Tick checkpoint_every = default_checkpoint_ticks;
};

/// How far a writer's thread has come.
struct WriteStatus {
    /// Empty until the file is open.
    std::filesystem::path path;
    /// Else it is a pipe or a device.
    bool is_regular = true;
    std::uint64_t file_bytes = 0;
    /// The last tick that would outlive a kill, and the last that would outlive a power cut. A draft has
    /// neither until it is in its place.
    std::optional<Tick> written_tick;
    std::optional<Tick> synced_tick;
    /// The file and the cause, once a full, failing or slow disk has stopped it. It stays sound up to there.
    std::optional<std::string> failure;
    /// Some sections are not yet written.
    bool is_busy = false;
    /// The thread has ended, so that waiting for it takes no time.
    bool is_closed = false;
};

/// Compresses sections, appends them to a file and syncs it, on a thread of its own. After a failure it
/// keeps the file locked, unless that has no tick and is deleted.
class SectionWriter {
public:
    /// The sections go to the file in one write. Those that end with an end section are the last.
    struct Batch {
        std::vector<Section> sections;
        Tick last_tick = 0;
        bool sync_at_once = false;
    };

    /// That thread calls `open` first, and then `header` unless the file has content already.
    SectionWriter(std::function<OutputFile()> open, std::function<Section()> header, RecorderOptions options);
    ~SectionWriter();

    void submit(Batch batch);
    /// Returns when all that was submitted is written, or cannot be.
    void wait();

    bool failed() const { return failed_; }
    WriteStatus status() const;
    std::optional<std::string> take_warning();

private:
    void run(const std::function<OutputFile()>& open, const std::function<Section()>& header);
    /// Returns false if nothing has come for a while.
    bool wait_for_batches();
    void write_backlog();
    void write(const std::vector<Section>& sections);
    void put_draft_in_place();
    void sync();
    void publish();
    /// Call these two with the lock held.
    void stop(const std::string& cause);
    void watch_backlog(Tick newest_tick);

    const RecorderOptions options_;
    std::atomic<bool> failed_ = false;

    mutable std::mutex mutex_;
    std::condition_variable changed_;
    std::deque<Batch> backlog_;
    std::size_t backlog_bytes_ = 0;
    bool is_behind_ = false;
    std::optional<std::string> warning_;
    WriteStatus status_;

    /// Only the thread uses these.
    std::optional<OutputFile> file_;
    std::optional<Tick> written_tick_;
    std::optional<Tick> synced_tick_;
    /// The tick at which writing went on after the last sync.
    std::optional<Tick> unsynced_since_;
    bool sync_at_once_ = false;
    bool is_over_ = false;

    std::thread thread_;
};

}  // namespace rubble
