#include "server/content/source/source_files.h"

#include <algorithm>

#include "common/core/files.h"
#include "common/core/text.h"

namespace rubble {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t max_path_bytes = 1'024;

/// `folder / name`, in the letter case that the disk has.
fs::path entry_in_any_case(const fs::path& folder, const fs::path& name, const Origin& origin) {
    std::error_code ignored;
    if (fs::exists(folder / name, ignored)) return folder / name;
    const std::string wanted = lower_case(name.string());
    std::optional<fs::path> match;
    for (fs::directory_iterator entry(folder.empty() ? "." : folder, ignored), end; entry != end;
         entry.increment(ignored)) {
        if (lower_case(entry->path().filename().string()) != wanted) continue;
        if (match) {
            origin.fail("several files differ from {} only in letter case; give the exact name",
                        in_quotes(name.string()));
        }
        match = entry->path().filename();
    }
    return folder / match.value_or(name);
}

}  // namespace

fs::path SourceFiles::resolve(const fs::path& document, const Attributes& attributes,
                              std::string_view key) const {
    const Origin origin = attributes.origin_of(key);
    std::string written(trimmed(attributes.text(key)));
    if (written.empty() || written.size() > max_path_bytes) {
        origin.fail("{} must name a file, in at most {} bytes", key, max_path_bytes);
    }
    if (std::ranges::any_of(written, [](unsigned char letter) { return letter < ' '; })) {
        origin.fail("the path {} holds a control character; part its folders with /", in_quotes(written));
    }
    std::ranges::replace(written, '\\', '/');
    if (written.find(":/") == 1) {
        origin.fail("{} is on a Windows drive; make it relative to this file", in_quotes(written));
    }
    fs::path path = document.parent_path();
    if (memory_ != nullptr) return (path / written).lexically_normal();
    for (const fs::path& name : fs::path(written)) path = entry_in_any_case(path, name, origin);
    return path;
}

void SourceFiles::ask_for(const fs::path& path) {
    if (asked_for_ != nullptr && std::ranges::find(*asked_for_, path) == asked_for_->end())
        asked_for_->push_back(path);
}

Bytes SourceFiles::read(const fs::path& path, std::size_t max_bytes) {
    const Origin origin = Origin::of(path.string());
    ask_for(path);
    if (memory_ != nullptr && !memory_->contains(path.string())) origin.fail("there is no such file");
    Bytes bytes = memory_ != nullptr ? memory_->at(path.string()) : read_file(path, max_bytes);
    bytes_read_ += bytes.size();
    if (bytes_read_ > max_content_bytes) {
        origin.fail("with this file the level takes more than {} MiB", max_content_bytes >> 20);
    }
    return bytes;
}

bool SourceFiles::exists(const fs::path& path) const {
    std::error_code ignored;
    return memory_ != nullptr ? memory_->contains(path.string()) : fs::is_regular_file(path, ignored);
}

std::vector<std::string> SourceFiles::names_in(const fs::path& folder) const {
    std::vector<std::string> names;
    if (memory_ != nullptr) {
        for (const auto& [path, bytes] : *memory_) {
            if (fs::path(path).parent_path() == folder) names.push_back(fs::path(path).filename().string());
        }
        return names;
    }
    std::error_code ignored;
    for (fs::directory_iterator entry(folder, ignored), end; entry != end; entry.increment(ignored))
        names.push_back(entry->path().filename().string());
    std::ranges::sort(names);
    return names;
}

std::string_view utf8_text(ByteView bytes, const Origin& origin) {
    std::string_view text = text_of(bytes);
    if (text.substr(0, 4).find('\0') != std::string_view::npos) {
        origin.fail("the file is UTF-16 or not text at all; save it as UTF-8");
    }
    if (text.starts_with("\xEF\xBB\xBF")) text.remove_prefix(3);
    return text;
}

}  // namespace rubble
