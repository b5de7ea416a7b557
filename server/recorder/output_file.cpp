#include "server/recorder/output_file.h"

#include <algorithm>
#include <cerrno>
#include <utility>

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include "common/core/error.h"
#include "common/core/text.h"
#include "common/recording/section.h"

namespace rubble {

namespace {

/// Where a symbolic link leads, since a rename would replace the link itself.
std::filesystem::path link_target(const std::filesystem::path& path) {
    std::error_code error;
    const std::filesystem::path target = std::filesystem::weakly_canonical(path, error);
    return error ? path : target;
}

/// A file's name is in its folder, which not every file system lets one read or sync.
void sync_folder_of(const std::filesystem::path& path) {
    const int folder = ::open((path.parent_path() / ".").c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (folder < 0) return;
    ::fsync(folder);
    ::close(folder);
}

}  // namespace

OutputFile::OutputFile(const std::filesystem::path& path, Opening opening)
    : path_(path), name_(printable(path.string())), is_new_(opening != Opening::keep) {
    std::error_code absent;
    is_regular_ =
        !std::filesystem::is_fifo(path, absent) && !std::filesystem::is_character_file(path, absent);
    const bool is_draft = opening == Opening::draft;
    if (!is_regular_ && (opening == Opening::keep || is_draft))
        throw InputError("{}: not a regular file", name_);
    const std::filesystem::path opened = is_draft ? link_target(path).concat(".new") : path;
    int flags = O_WRONLY | O_APPEND | O_CLOEXEC | (is_draft ? O_NOFOLLOW | O_NONBLOCK : 0);
    if (is_regular_ && is_new_) flags |= opening == Opening::create ? O_CREAT | O_EXCL : O_CREAT;
    descriptor_ = ::open(opened.c_str(), flags, 0666);
    if (descriptor_ < 0 && errno == EEXIST) {
        throw InputError("{}: the file exists; choose another name, or pass --overwrite", name_);
    }
    if (descriptor_ < 0) fail("write");
    if (!is_regular_) return;
    lock(opened);
    if (opening == Opening::replace || is_draft) cut_to(0);
    if (!is_draft) return;
    draft_ = opened;
    if (struct stat old{}; ::stat(path.c_str(), &old) == 0) ::fchmod(descriptor_, old.st_mode & 0777);
}

void OutputFile::lock(const std::filesystem::path& opened) {
    const bool is_locked = ::flock(descriptor_, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK;
    // A server that has just replaced its save has let go of the old file, and holds the new one.
    struct stat held {};
    struct stat named {};
    const bool is_replaced = ::fstat(descriptor_, &held) == 0 && ::stat(opened.c_str(), &named) == 0 &&
                             held.st_ino != named.st_ino;
    if (!is_locked && !is_replaced) return;
    ::close(descriptor_);
    throw InputError("{}: another match is being recorded to it", name_);
}

OutputFile::OutputFile(OutputFile&& other) noexcept
    : path_(std::move(other.path_)),
      name_(std::move(other.name_)),
      draft_(std::exchange(other.draft_, {})),
      is_new_(other.is_new_),
      descriptor_(std::exchange(other.descriptor_, -1)),
      is_regular_(other.is_regular_),
      is_folder_synced_(other.is_folder_synced_),
      size_(other.size_) {}

OutputFile::~OutputFile() {
    if (is_draft()) discard();
    if (descriptor_ >= 0) ::close(descriptor_);
}

void OutputFile::cut_to(std::uint64_t bytes) {
    if (::ftruncate(descriptor_, static_cast<off_t>(bytes)) != 0) fail("shorten");
    size_ = bytes;
}

void OutputFile::append(ByteView bytes) {
    while (!bytes.empty()) {
        const ssize_t written = ::write(descriptor_, bytes.data(), bytes.size());
        if (written < 0 && errno == EINTR) continue;
        if (written <= 0) fail("write");
        bytes = bytes.subspan(written);
        size_ += written;
    }
}

void OutputFile::sync() {
    if (!is_regular_) return;
    if (::fdatasync(descriptor_) != 0) fail("write");
    if (!is_draft() && !std::exchange(is_folder_synced_, true)) sync_folder_of(path_);
}

void OutputFile::commit() {
    if (::rename(draft_.c_str(), link_target(path_).c_str()) != 0) fail("replace");
    sync_folder_of(std::exchange(draft_, {}));
    is_folder_synced_ = true;
    is_new_ = false;
}

void OutputFile::discard() {
    if (!is_regular_ || !std::exchange(is_new_, false)) return;
    ::unlink((is_draft() ? std::exchange(draft_, {}) : path_).c_str());
    // The disk has the space back only once the file is closed.
    ::close(std::exchange(descriptor_, -1));
}

void OutputFile::close() {
    sync();
    if (::close(std::exchange(descriptor_, -1)) != 0) fail("write");
}

void OutputFile::fail(std::string_view action) const {
    throw InputError("{}: cannot {} it: {}", name_, action, std::generic_category().message(errno));
}

void note_unwritten_ticks(const std::filesystem::path& path, std::uint64_t ticks) {
    const int file = ::open(path.c_str(), O_RDWR | O_CLOEXEC | O_NONBLOCK);
    if (file < 0) return;
    SectionHead head;
    const auto noted = static_cast<Tick>(std::min<std::uint64_t>(ticks, UINT32_MAX));
    if (::pread(file, &head, sizeof head, recording_preamble_bytes) == sizeof head &&
        head.kind == SectionKind::header && std::exchange(head.last_tick, noted) != noted) {
        const Bytes bytes = seal_head(head, recording_preamble_bytes);
        if (::pwrite(file, bytes.data(), bytes.size(), recording_preamble_bytes) > 0) ::fdatasync(file);
    }
    ::close(file);
}

std::filesystem::path keep_copy(const std::filesystem::path& path) {
    const std::string stem = std::filesystem::path(path).replace_extension().string();
    for (int number = 1;; ++number) {
        std::filesystem::path copy = fmt::format("{}-kept-{}.rubble", stem, number);
        std::error_code error;
        // A hard link takes no space. One that is there already is from a start that did not get further.
        if (std::filesystem::equivalent(path, copy, error)) return copy;
        std::filesystem::create_hard_link(link_target(path), copy, error);
        if (error && error != std::errc::file_exists) std::filesystem::copy_file(path, copy, error);
        if (!error) return copy;
        if (error != std::errc::file_exists)
            throw InputError("{}: cannot write it: {}", printable(copy.string()), error.message());
    }
}

}  // namespace rubble
