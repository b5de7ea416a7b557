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
#include "server/recorder/recorder_options.h"

namespace rubble {

/// Compresses sections and appends them to a file, on a thread of its own.
class SectionWriter {
public:
    /// That thread calls `open` first, and then `header` unless the file has content already.
    SectionWriter(std::function<OutputFile()> open, std::function<Section()> header, RecorderOptions options);
    ~SectionWriter();

    /// The sections go to the file in one write. Those that end with an end section are the last.
    void submit(std::vector<Section> sections);
    /// Only after the last sections, or a failure.
    void wait();

    bool failed() const { return failed_; }
    bool closed() const { return closed_; }
    std::uint64_t file_bytes() const { return file_bytes_; }
    /// How many of them would outlive a power cut.
    std::uint64_t synced_bytes() const { return synced_bytes_; }
    std::optional<std::string> take_warning();

private:
    void run(const std::function<OutputFile()>& open, const std::function<Section()>& header);
    /// Empty once it has failed, and nothing if none come for a while.
    std::optional<std::vector<Section>> next_sections(bool is_patient);
    void sync(OutputFile& file);
    void write(OutputFile& file, const std::vector<Section>& sections);
    /// Call these two with the lock held.
    void stop(std::string_view cause);
    void watch_backlog();

    const RecorderOptions options_;
    std::atomic<bool> failed_ = false;
    std::atomic<bool> closed_ = false;
    std::atomic<std::uint64_t> file_bytes_ = 0;
    std::atomic<std::uint64_t> synced_bytes_ = 0;

    std::mutex mutex_;
    std::string name_ = "the next file";
    std::condition_variable changed_;
    std::deque<std::vector<Section>> backlog_;
    std::size_t backlog_bytes_ = 0;
    bool is_behind_ = false;
    std::optional<std::string> warning_;

    std::thread thread_;
};

}  // namespace rubble
