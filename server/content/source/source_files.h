#pragma once

#include <filesystem>

#include "common/core/bytes.h"
#include "server/content/content_limits.h"
#include "server/content/scenario.h"
#include "server/content/source/attributes.h"

namespace rubble {

/// The files that one scenario is read from: those on disk, or a set in memory.
class SourceFiles {
public:
    /// On disk. Each file that is asked for is added once to `asked_for`, unless that is null.
    explicit SourceFiles(std::vector<std::filesystem::path>* asked_for) : asked_for_(asked_for) {}
    explicit SourceFiles(const MemoryFiles& memory) : memory_(&memory) {}

    /// The file that `key` names, relative to the `document` that holds it. As on Windows, a backslash parts
    /// folders and letter case does not count, unless two files differ in nothing else.
    std::filesystem::path resolve(const std::filesystem::path& document, const Attributes& attributes,
                                  std::string_view key) const;

    /// Throws an InputError that names the file if it cannot be read, or takes the total past its limit.
    Bytes read(const std::filesystem::path& path, std::size_t max_bytes);

    /// Counts a file as asked for, whether or not it is there.
    void ask_for(const std::filesystem::path& path);

    /// In exactly this letter case.
    bool exists(const std::filesystem::path& path) const;
    /// The names of the files in a folder, in order.
    std::vector<std::string> names_in(const std::filesystem::path& folder) const;

private:
    std::vector<std::filesystem::path>* asked_for_ = nullptr;
    const MemoryFiles* memory_ = nullptr;
    std::size_t bytes_read_ = 0;
};

/// A text file's content past any byte-order mark. Throws for UTF-16.
std::string_view utf8_text(ByteView bytes, const Origin& origin);

}  // namespace rubble
