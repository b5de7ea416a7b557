#include "server/host/play/web_export.h"

#include "common/core/error.h"
#include "common/core/files.h"
#include "common/core/text.h"
#include "server/host/play/lobby.h"
#include "server/host/play/web_files.h"

namespace rubble {

void export_web(const ServerConfig& config) {
    const std::filesystem::path& folder = *config.export_folder;
    const WebFiles page(*config.web_folder);
    const Level& level = *config.rooms.front().scenario.setup.level;

    std::error_code error;
    if (std::filesystem::exists(folder / "index.html", error) &&
        !std::filesystem::exists(folder / page_config_file, error))
        throw InputError("{}: it holds another page; export to a new folder", printable(folder.string()));

    const auto write = [&](const std::filesystem::path& name, std::string_view content) {
        const std::filesystem::path path = folder / name;
        std::filesystem::create_directories(path.parent_path(), error);
        if (error) throw InputError("{}: {}", printable(path.parent_path().string()), error.message());
        write_file(path, bytes_of(content));
    };
    // It goes first, since it marks the folder as an export even if the rest fails.
    write(page_config_file, page_config(level, config.public_url));
    if (const std::string_view icon = icon_png(level); !icon.empty()) write(page_icon_file, icon);
    for (const auto& [path, file] : page.files()) {
        const std::string name = path.substr(1);
        const bool is_copy = name.ends_with(".gz") && page.files().contains(path.substr(0, path.size() - 3));
        if (!is_copy && name != page_config_file && name != page_icon_file) write(name, *file.content);
    }
}

}  // namespace rubble
