#include "server/recorder/section_writer.h"

#include <csignal>
#include <utility>

#include <pthread.h>

#include "common/core/error.h"

namespace rubble {
namespace {

/// With this many segments waiting, the disk counts as slow: about three seconds.
constexpr std::size_t slow_backlog_segments = 4;

/// The header is as large as the level, and says nothing of the disk's speed.
std::size_t backlog_weight(const std::vector<Section>& sections) {
    std::size_t bytes = 0;
    for (const Section& section : sections)
        bytes += section.kind == SectionKind::header ? 0 : section.content.size();
    return bytes;
}

/// A file size limit or a closed pipe then fails the write, and does not end the process.
void block_signals_on_this_thread() {
    sigset_t all;
    sigfillset(&all);
    pthread_sigmask(SIG_BLOCK, &all, nullptr);
}

}  // namespace

SectionWriter::SectionWriter(OutputFile file, RecorderOptions options)
    : options_(options), name_(file.name()), file_bytes_(file.size()) {
    thread_ = std::thread([this, given = std::move(file)]() mutable {
        block_signals_on_this_thread();
        {
            OutputFile owned = std::move(given);
            run(owned);
        }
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

void SectionWriter::run(OutputFile& file) try {
    for (bool is_last = false; !is_last;) {
        std::unique_lock lock(mutex_);
        changed_.wait(lock, [this] { return failed_ || !backlog_.empty(); });
        if (backlog_.empty()) break;
        const std::vector<Section> sections = std::move(backlog_.front());
        backlog_.pop_front();
        backlog_bytes_ -= backlog_weight(sections);
        changed_.notify_all();
        lock.unlock();
        write(file, sections);
        is_last = sections.back().kind == SectionKind::end;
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
        throw InputError("{}: it has reached its limit of {} bytes", name_, options_.max_file_bytes);
    }
    file.append(bytes);
    file_bytes_ = file.size();
}

}  // namespace rubble
