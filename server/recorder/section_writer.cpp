#include "server/recorder/section_writer.h"

#include <csignal>
#include <utility>

#include <pthread.h>

#include "common/core/error.h"

namespace rubble {
namespace {

/// With this many segments waiting, the disk counts as slow: about three seconds.
constexpr std::size_t slow_backlog_segments = 4;

/// With the segment that is still open, a power cut costs less than three and a half seconds.
constexpr int segments_per_sync = 3;
/// For a match that stands still or runs slowly.
constexpr std::chrono::seconds longest_unsynced_pause{2};

std::size_t backlog_weight(const std::vector<Section>& sections) {
    std::size_t bytes = 0;
    for (const Section& section : sections) bytes += section.content.size();
    return bytes;
}

/// A file size limit or a closed pipe then fails the write, and does not end the process.
void block_signals_on_this_thread() {
    sigset_t all;
    sigfillset(&all);
    pthread_sigmask(SIG_BLOCK, &all, nullptr);
}

}  // namespace

SectionWriter::SectionWriter(std::function<OutputFile()> open, std::function<Section()> header,
                             RecorderOptions options)
    : options_(options) {
    thread_ = std::thread([this, open = std::move(open), header = std::move(header)] {
        block_signals_on_this_thread();
        run(open, header);
        closed_ = true;
    });
}

SectionWriter::~SectionWriter() {
    wait();
}

void SectionWriter::submit(std::vector<Section> sections) {
    std::unique_lock lock(mutex_);
    if (options_.wait_for_disk) {
        changed_.wait(lock, [this] { return failed_ || backlog_.size() < slow_backlog_segments; });
    } else {
        watch_backlog();
    }
    if (failed_) return;
    backlog_bytes_ += backlog_weight(sections);
    backlog_.push_back(std::move(sections));
    changed_.notify_all();
}

void SectionWriter::wait() {
    if (thread_.joinable()) thread_.join();
}

std::optional<std::string> SectionWriter::take_warning() {
    const std::lock_guard lock(mutex_);
    return std::exchange(warning_, std::nullopt);
}

void SectionWriter::watch_backlog() {
    if (failed_) return;
    if (backlog_bytes_ > options_.max_backlog_bytes) {
        stop(fmt::format("{}: the disk is too slow", name_));
    } else if (backlog_.empty()) {
        is_behind_ = false;
    } else if (backlog_.size() >= slow_backlog_segments && !std::exchange(is_behind_, true)) {
        warning_ = fmt::format("{}: the disk is slow, and the recording has fallen seconds behind", name_);
    }
}

void SectionWriter::stop(std::string_view cause) {
    if (!failed_.exchange(true)) warning_ = fmt::format("{}; the recording has stopped", cause);
    changed_.notify_all();
}

std::optional<std::vector<Section>> SectionWriter::next_sections(bool is_patient) {
    std::unique_lock lock(mutex_);
    const auto has_news = [this] { return failed_ || !backlog_.empty(); };
    if (is_patient) changed_.wait(lock, has_news);
    if (!changed_.wait_for(lock, longest_unsynced_pause, has_news)) return std::nullopt;
    if (backlog_.empty()) return std::vector<Section>();
    std::vector<Section> sections = std::move(backlog_.front());
    backlog_.pop_front();
    backlog_bytes_ -= backlog_weight(sections);
    changed_.notify_all();
    return sections;
}

void SectionWriter::sync(OutputFile& file) {
    file.sync();
    synced_bytes_ = file.size();
}

void SectionWriter::run(const std::function<OutputFile()>& open, const std::function<Section()>& header) try {
    OutputFile file = open();
    file_bytes_ = file.size();
    {
        const std::lock_guard lock(mutex_);
        name_ = file.name();
    }
    if (file.size() == 0) write(file, {header()});
    for (int unsynced_segments = 0;;) {
        const std::optional<std::vector<Section>> sections = next_sections(unsynced_segments == 0);
        if (sections && sections->empty()) break;
        if (sections) write(file, *sections);
        if (sections && sections->back().kind == SectionKind::end) break;
        if (options_.wait_for_disk || (sections && ++unsynced_segments < segments_per_sync)) continue;
        sync(file);
        unsynced_segments = 0;
    }
    file.close();
} catch (const std::exception& error) {
    const std::lock_guard lock(mutex_);
    stop(error.what());
    backlog_.clear();
}

void SectionWriter::write(OutputFile& file, const std::vector<Section>& sections) {
    Bytes bytes;
    for (const Section& section : sections) {
        const Bytes sealed = seal_section(section, file.size() + bytes.size());
        bytes.insert(bytes.end(), sealed.begin(), sealed.end());
    }
    if (file.size() + bytes.size() > options_.max_file_bytes) {
        throw InputError("{}: it has reached its limit of {} bytes", file.name(), options_.max_file_bytes);
    }
    file.append(bytes);
    file_bytes_ = file.size();
}

}  // namespace rubble
