#pragma once

#include <filesystem>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "server/host/web/http_message.h"

namespace rubble {

inline constexpr std::string_view missing_page_advice =
    "the page for --web has not been built: run `./run web`, and start the server again";

/// Where `./run web` or an installation has put the page, going by where this program is.
std::optional<std::filesystem::path> find_web_folder();

/// The files of a web page. They are read once, so no request reaches the disk.
class WebFiles {
public:
    static constexpr std::size_t max_bytes = 256 << 20;
    static constexpr std::size_t max_entries = 10'000;

    /// Takes the files of the types that a page uses, but none that is hidden. It takes FILE.gz too,
    /// unless the FILE beside it has other content. Throws InputError.
    explicit WebFiles(const std::filesystem::path& folder);

    HttpResponse answer(const HttpRequest& request) const;

    struct File {
        std::shared_ptr<const std::string> content;
        std::string tag;
    };

    /// By the path that a request has.
    const std::map<std::string, File>& files() const { return files_; }

private:
    std::map<std::string, File> files_;
};

}  // namespace rubble
