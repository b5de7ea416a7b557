#include "server/recorder/output_file.h"

#include <cerrno>
#include <utility>

#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

#include "common/core/error.h"
#include "common/core/text.h"

namespace rubble {

OutputFile::OutputFile(const std::filesystem::path& path, Opening opening)
    : path_(path), name_(printable(path.string())) {
    std::error_code absent;
    is_regular_ =
        !std::filesystem::is_fifo(path, absent) && !std::filesystem::is_character_file(path, absent);
    if (!is_regular_ && opening == Opening::keep) throw InputError("{}: not a regular file", name_);
    int flags = O_WRONLY | O_APPEND | O_CLOEXEC;
    if (is_regular_ && opening != Opening::keep)
        flags |= opening == Opening::create ? O_CREAT | O_EXCL : O_CREAT;
    descriptor_ = ::open(path.c_str(), flags, 0666);
    if (descriptor_ < 0 && errno == EEXIST) {
        throw InputError("{}: the file exists; choose another name, or pass --overwrite", name_);
    }
    if (descriptor_ < 0) fail("write");
    if (!is_regular_) return;
    if (::flock(descriptor_, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK) {
        ::close(descriptor_);
        throw InputError("{}: another match is being recorded to it", name_);
    }
    if (opening == Opening::replace) cut_to(0);
}

OutputFile::OutputFile(OutputFile&& other) noexcept
    : path_(std::move(other.path_)),
      name_(std::move(other.name_)),
      descriptor_(std::exchange(other.descriptor_, -1)),
      is_regular_(other.is_regular_),
      is_folder_synced_(other.is_folder_synced_),
      size_(other.size_) {}

OutputFile::~OutputFile() {
    if (descriptor_ >= 0) ::close(descriptor_);
}

void OutputFile::cut_to(std::uint64_t bytes) {
    if (::ftruncate(descriptor_, static_cast<off_t>(bytes)) != 0) fail("shorten");
    size_ = bytes;
}

void OutputFile::overwrite(std::uint64_t offset, ByteView bytes) {
    if (::fcntl(descriptor_, F_SETFL, 0) != 0 ||
        ::pwrite(descriptor_, bytes.data(), bytes.size(), static_cast<off_t>(offset)) != std::ssize(bytes) ||
        ::fcntl(descriptor_, F_SETFL, O_APPEND) != 0) {
        fail("write");
    }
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
    if (std::exchange(is_folder_synced_, true)) return;
    // A new file's name is in its folder, which not every file system lets one read or sync.
    const int folder = ::open((path_.parent_path() / ".").c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (folder < 0) return;
    ::fsync(folder);
    ::close(folder);
}

void OutputFile::close() {
    sync();
    if (::close(std::exchange(descriptor_, -1)) != 0) fail("write");
}

void OutputFile::fail(std::string_view action) const {
    throw InputError("{}: cannot {} it: {}", name_, action, std::generic_category().message(errno));
}

}  // namespace rubble
