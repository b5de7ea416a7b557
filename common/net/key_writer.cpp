// Apart from keys.cpp since it needs POSIX, and no client writes a key.
#include <fcntl.h>
#include <unistd.h>

#include "common/core/error.h"
#include "common/net/keys.h"

namespace rubble {

void write_key_file(const std::filesystem::path& path, const Key& key) {
    const std::string line = key_text(key) + "\n";
    const int file = open(path.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, S_IRUSR | S_IWUSR);
    const bool written =
        file >= 0 && write(file, line.data(), line.size()) == std::ssize(line) && fsync(file) == 0;
    const std::string problem = std::generic_category().message(errno);
    if (file >= 0) close(file);
    if (file >= 0 && !written) unlink(path.c_str());
    if (!written) throw InputError("{}: cannot save a new key: {}", path.string(), problem);
}

}  // namespace rubble
