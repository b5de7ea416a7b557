#include "server/recorder/section_writer.h"

#include <csignal>
#include <utility>

#include <pthread.h>

#include "common/core/error.h"
#include "common/core/text.h"

namespace rubble {
namespace {

/// The disk counts as slow once this many ticks are waiting for it.
constexpr Tick slow_backlog_ticks = 3 * ticks_per_second;
/// A run that waits for the disk stays no further ahead of it.
constexpr std::size_t max_awaited_batches = 4;

/// With the segment before them and the one that is still open, a power cut costs under four seconds.
constexpr Tick max_unsynced_ticks = 100;
/// For a match that stands still or runs slowly.
constexpr std::chrono::seconds longest_unsynced_pause{2};

std::string name_of_file(const WriteStatus& status) {
    return status.path.empty() ? "the next file" : printable(status.path.string());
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
        const std::lock_guard lock(mutex_);
        backlog_.clear();
        status_.is_busy = false;
        status_.is_closed = true;
        changed_.notify_all();
    });
}

SectionWriter::~SectionWriter() {
    thread_.join();
}

void SectionWriter::submit(Batch batch) {
    std::unique_lock lock(mutex_);
    if (options_.wait_for_disk) {
        changed_.wait(lock, [this] { return failed_ || backlog_.size() < max_awaited_batches; });
    } else {
        watch_backlog(batch.last_tick);
    }
    if (failed_) return;
    for (const Section& section : batch.sections) backlog_bytes_ += section.content.size();
    backlog_.push_back(std::move(batch));
    status_.is_busy = true;
    changed_.notify_all();
}

void SectionWriter::wait() {
    std::unique_lock lock(mutex_);
    changed_.wait(lock, [this] { return failed_ ? status_.is_closed : !status_.is_busy; });
}

WriteStatus SectionWriter::status() const {
    const std::lock_guard lock(mutex_);
    return status_;
}

std::optional<std::string> SectionWriter::take_warning() {
    const std::lock_guard lock(mutex_);
    return std::exchange(warning_, std::nullopt);
}

void SectionWriter::watch_backlog(Tick newest_tick) {
    if (failed_) return;
    if (backlog_bytes_ > options_.max_backlog_bytes) {
        stop(name_of_file(status_) + ": the disk is too slow");
    } else if (backlog_.empty()) {
        is_behind_ = false;
    } else if (newest_tick - backlog_.front().last_tick >= slow_backlog_ticks &&
               !std::exchange(is_behind_, true)) {
        warning_ = name_of_file(status_) + ": the disk is slow, and the recording has fallen seconds behind";
    }
}

void SectionWriter::stop(const std::string& cause) {
    if (!failed_.exchange(true)) {
        status_.failure = cause;
        warning_ = cause + "; the recording has stopped";
    }
    changed_.notify_all();
}

void SectionWriter::run(const std::function<OutputFile()>& open, const std::function<Section()>& header) try {
    OutputFile& file = file_.emplace(open());
    {
        const std::lock_guard lock(mutex_);
        status_.path = file.path();
        status_.is_regular = file.is_regular();
    }
    if (file.size() == 0) write({header()});
    while (!is_over_) {
        const bool has_paused = !wait_for_batches();
        write_backlog();
        if (file.is_draft()) put_draft_in_place();
        const bool is_long_unsynced =
            unsynced_since_ && *written_tick_ - *unsynced_since_ >= max_unsynced_ticks;
        if (is_over_ || sync_at_once_ || has_paused || (is_long_unsynced && !options_.wait_for_disk)) sync();
        if (is_over_ && !(failed_ && file.is_regular())) file.close();
        publish();
    }
} catch (const std::exception& error) {
    const bool has_ticks = file_ && !file_->is_draft() && written_tick_;
    if (file_ && !has_ticks) file_->discard();
    const std::lock_guard lock(mutex_);
    if (has_ticks) status_.written_tick = written_tick_;
    stop(error.what());
}

bool SectionWriter::wait_for_batches() {
    std::unique_lock lock(mutex_);
    const auto has_news = [this] { return failed_ || !backlog_.empty(); };
    if (!unsynced_since_ || options_.wait_for_disk) changed_.wait(lock, has_news);
    return changed_.wait_for(lock, longest_unsynced_pause, has_news);
}

void SectionWriter::write_backlog() {
    std::deque<Batch> batches;
    {
        const std::lock_guard lock(mutex_);
        batches.swap(backlog_);
        backlog_bytes_ = 0;
        is_over_ = is_over_ || failed_;
        changed_.notify_all();
    }
    for (const Batch& batch : batches) {
        write(batch.sections);
        written_tick_ = batch.last_tick;
        unsynced_since_ = unsynced_since_.value_or(batch.last_tick);
        sync_at_once_ = sync_at_once_ || batch.sync_at_once;
        is_over_ = is_over_ || batch.sections.back().kind == SectionKind::end;
    }
}

void SectionWriter::write(const std::vector<Section>& sections) {
    Bytes bytes;
    for (const Section& section : sections) {
        const Bytes sealed = seal_section(section, file_->size() + bytes.size());
        bytes.insert(bytes.end(), sealed.begin(), sealed.end());
    }
    if (file_->size() + bytes.size() > options_.max_file_bytes) {
        throw InputError("{}: it has reached its limit of {} bytes", file_->name(), options_.max_file_bytes);
    }
    file_->append(bytes);
}

/// The file that it replaces has gone on growing, so it first catches up with what came while it was synced.
void SectionWriter::put_draft_in_place() {
    sync();
    write_backlog();
    if (failed_) throw InputError("the draft is out of date");
    file_->commit();
}

void SectionWriter::sync() {
    file_->sync();
    synced_tick_ = written_tick_;
    unsynced_since_.reset();
    sync_at_once_ = false;
}

void SectionWriter::publish() {
    const std::lock_guard lock(mutex_);
    status_.file_bytes = file_->size();
    status_.written_tick = written_tick_;
    status_.synced_tick = synced_tick_;
    status_.is_busy = !backlog_.empty();
    changed_.notify_all();
}

}  // namespace rubble
