#pragma once

#include <filesystem>
#include <string>

#include "common/core/bytes.h"

namespace rubble {

/// A file that is only appended to, and is locked against other writers while it is open. Every failure is
/// an InputError that names it.
class OutputFile {
public:
    enum class Opening : std::uint8_t {
        create,
        replace,
        keep,
        /// It is written as PATH.new, and takes the place of any file at PATH only with commit().
        draft,
    };

    OutputFile(const std::filesystem::path& path, Opening opening);
    OutputFile(OutputFile&& other) noexcept;
    ~OutputFile();

    const std::filesystem::path& path() const { return path_; }
    /// Made printable, for messages.
    const std::string& name() const { return name_; }
    std::uint64_t size() const { return size_; }

    void cut_to(std::uint64_t bytes);

    void append(ByteView bytes);
    /// Waits until the disk has it all, so that a power cut would spare it.
    void sync();
    /// Syncs and unlocks it.
    void close();

    bool is_regular() const { return is_regular_; }
    bool is_draft() const { return !draft_.empty(); }
    /// Renames a draft into its place. Sync it first.
    void commit();
    /// Deletes a file that this object has made or emptied.
    void discard();

private:
    void lock(const std::filesystem::path& opened);
    [[noreturn]] void fail(std::string_view action) const;

    std::filesystem::path path_;
    std::string name_;
    /// Empty unless it is a draft, which is deleted with this object.
    std::filesystem::path draft_;
    bool is_new_ = false;
    int descriptor_ = -1;
    /// Else it is a pipe or a device, which holds nothing that could be overwritten.
    bool is_regular_ = true;
    bool is_folder_synced_ = false;
    std::uint64_t size_ = 0;
};

/// Notes in a file's header how many ticks it lacks. That overwrites a few bytes, which most file systems
/// allow even when they are full. A failure is ignored.
void note_unwritten_ticks(const std::filesystem::path& path, std::uint64_t ticks);

/// Gives a file a second name, STEM-kept-N.rubble, under which it outlasts being replaced. Returns that.
std::filesystem::path keep_copy(const std::filesystem::path& path);

}  // namespace rubble
