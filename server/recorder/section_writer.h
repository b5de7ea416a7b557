#pragma once

#include <atomic>
#include <condition_variable>
#include <deque>
#include <mutex>
#include <optional>
#include <thread>
#include <vector>

#include "common/recording/section.h"
#include "server/recorder/output_file.h"
#include "server/recorder/recorder_options.h"

namespace rubble {

/// Compresses sections and appends them to a file, on a thread of its own.
class SectionWriter {
public:
    SectionWriter(OutputFile file, RecorderOptions options);
    ~SectionWriter();

    /// The sections go to the file in one write. Those that end with an end section are the last.
    void submit(std::vector<Section> sections);
    /// Only after the last sections, or a failure.
    void wait();

    bool failed() const { return failed_; }
    bool closed() const { return closed_; }
    std::uint64_t file_bytes() const { return file_bytes_; }
    std::optional<std::string> take_warning();

private:
    void run(OutputFile& file);
    void write(OutputFile& file, const std::vector<Section>& sections);
    /// Call these two with the lock held.
    void stop(std::string_view cause);
    void watch_backlog();

    const RecorderOptions options_;
    const std::string name_;
    std::atomic<bool> failed_ = false;
    std::atomic<bool> closed_ = false;
    std::atomic<std::uint64_t> file_bytes_;

    std::mutex mutex_;
    std::condition_variable changed_;
    std::deque<std::vector<Section>> backlog_;
    std::size_t backlog_bytes_ = 0;
    bool is_behind_ = false;
    std::optional<std::string> warning_;

    std::thread thread_;
};

}  // namespace rubble
