#include "server/host/disk_file.h"

#include <cerrno>
#include <system_error>

#include <fcntl.h>
#include <unistd.h>

#include "common/core/error.h"
#include "common/core/text.h"

namespace rubble {

namespace {

[[noreturn]] void fail_to_write(const std::filesystem::path& path, int cause) {
    throw InputError("{}: cannot write it: {}", printable(path.string()),
                     std::generic_category().message(cause));
}

/// Returns 0, or the cause of the failure.
int write_at_end(const std::filesystem::path& path, int flags, std::string_view text, bool sync) {
    // A pipe with no reader is then an error, and not a wait without end.
    const int file = open(path.c_str(), O_WRONLY | O_CREAT | O_CLOEXEC | O_NONBLOCK | flags, 0666);
    if (file < 0) return errno;
    fcntl(file, F_SETFL, O_APPEND);
    off_t written = 0;
    int cause = 0;
    while (!text.empty() && cause == 0) {
        const ssize_t count = write(file, text.data(), text.size());
        if (count < 0) {
            cause = errno == EINTR ? 0 : errno;
            continue;
        }
        text.remove_prefix(count);
        written += count;
    }
    if (cause == 0 && sync && fdatasync(file) != 0 && errno != EINVAL) cause = errno;
    if (cause != 0 && written > 0) {
        [[maybe_unused]] const int ignored = ftruncate(file, lseek(file, 0, SEEK_CUR) - written);
    }
    close(file);
    return cause;
}

}  // namespace

void append_to_file(const std::filesystem::path& path, std::string_view text, bool sync) {
    if (const int cause = write_at_end(path, 0, text, sync)) fail_to_write(path, cause);
}

void replace_file(const std::filesystem::path& path, std::string_view text) {
    std::error_code error;
    const std::filesystem::path target = std::filesystem::weakly_canonical(path, error);
    if (error) fail_to_write(path, error.value());
    const std::filesystem::path draft = target.string() + ".new";
    int cause = write_at_end(draft, O_TRUNC, text, true);
    if (const auto old = std::filesystem::status(target, error); !error)
        std::filesystem::permissions(draft, old.permissions(), error);
    if (cause == 0 && rename(draft.c_str(), target.c_str()) != 0) cause = errno;
    if (cause == 0) return;
    unlink(draft.c_str());
    fail_to_write(path, cause);
}

}  // namespace rubble
