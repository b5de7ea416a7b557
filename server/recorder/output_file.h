#pragma once

#include <filesystem>
#include <string>

#include "common/core/bytes.h"

namespace rubble {

/// A file that is only appended to, and is locked against other writers while it is open. Every failure is
/// an InputError that names it.
class OutputFile {
public:
    enum class Opening : std::uint8_t { create, replace, keep };

    OutputFile(const std::filesystem::path& path, Opening opening);
    OutputFile(OutputFile&& other) noexcept;
    ~OutputFile();

    const std::filesystem::path& path() const { return path_; }
    /// Made printable, for messages.
    const std::string& name() const { return name_; }
    std::uint64_t size() const { return size_; }

    void cut_to(std::uint64_t bytes);
    /// The exception, for a format version that must be raised.
    void overwrite(std::uint64_t offset, ByteView bytes);
    void append(ByteView bytes);
    /// Waits until the disk has it all, so that a power cut would spare it.
    void sync();
    /// Syncs and unlocks it.
    void close();

private:
    [[noreturn]] void fail(std::string_view action) const;

    std::filesystem::path path_;
    std::string name_;
    int descriptor_ = -1;
    /// Else it is a pipe or a device, which holds nothing that could be overwritten.
    bool is_regular_ = true;
    bool is_folder_synced_ = false;
    std::uint64_t size_ = 0;
};

}  // namespace rubble
