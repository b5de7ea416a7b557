#include "server/host/play/web_files.h"

#include <algorithm>
#include <array>
#include <functional>

#include "common/core/error.h"
#include "common/core/files.h"
#include "common/core/text.h"

namespace rubble {

namespace {

constexpr const char* page_policy =
    "default-src 'none'; script-src 'self' 'wasm-unsafe-eval'; style-src 'self'; font-src 'self'; "
    "img-src 'self' data: blob:; media-src 'self' data: blob:; connect-src 'self'; worker-src 'self'; "
    "manifest-src 'self'; base-uri 'none'; form-action 'self'";

constexpr std::array<std::pair<std::string_view, std::string_view>, 18> media_types{{
    {".html", "text/html; charset=utf-8"},
    {".js", "text/javascript; charset=utf-8"},
    {".mjs", "text/javascript; charset=utf-8"},
    {".css", "text/css; charset=utf-8"},
    {".txt", "text/plain; charset=utf-8"},
    {".wasm", "application/wasm"},
    {".json", "application/json"},
    {".webmanifest", "application/manifest+json"},
    {".rubble", "application/octet-stream"},
    {".png", "image/png"},
    {".jpg", "image/jpeg"},
    {".webp", "image/webp"},
    {".svg", "image/svg+xml"},
    {".ico", "image/x-icon"},
    {".woff2", "font/woff2"},
    {".ogg", "audio/ogg"},
    {".mp3", "audio/mpeg"},
    {".wav", "audio/wav"},
}};

/// Empty for a file that is not served.
std::string_view media_type_of(const std::filesystem::path& path) {
    const std::string extension = lower_case(path.extension().string());
    const auto* type =
        std::ranges::find_if(media_types, [&](const auto& entry) { return entry.first == extension; });
    return type == media_types.end() ? std::string_view() : type->second;
}

bool accepts_gzip(const HttpRequest& request) {
    std::string codings = lower_case(request.header("accept-encoding")) + ",";
    std::erase(codings, ' ');
    const std::size_t at = codings.find("gzip");
    if (at == std::string::npos) return false;
    const std::string entry = codings.substr(at, codings.find(',', at) - at);
    return entry == "gzip" || entry.find_first_of("123456789") != std::string::npos;
}

}  // namespace

std::optional<std::filesystem::path> find_web_folder() {
    std::error_code error;
    const std::filesystem::path prefix =
        std::filesystem::read_symlink("/proc/self/exe", error).parent_path().parent_path();
    for (const char* place : {"web", "share/rubble/web"}) {
        if (!prefix.empty() && std::filesystem::exists(prefix / place / "index.html", error))
            return prefix / place;
    }
    return std::nullopt;
}

WebFiles::WebFiles(const std::filesystem::path& folder) try {
    std::size_t bytes = 0;
    std::size_t entries = 0;
    for (const auto& entry : std::filesystem::recursive_directory_iterator(folder)) {
        const std::filesystem::path& path = entry.path();
        const std::string name = ("/" / path.lexically_relative(folder)).generic_string();
        if (++entries > max_entries)
            throw InputError("{}: it has more than {} files", printable(folder.string()), max_entries);
        if (!entry.is_regular_file() || name.find("/.") != std::string::npos ||
            media_type_of(path.extension() == ".gz" ? path.stem() : path).empty())
            continue;
        bytes += entry.file_size();
        if (bytes > max_bytes)
            throw InputError("{}: its files have more than {} bytes", printable(folder.string()), max_bytes);
        const auto content = std::make_shared<const std::string>(text_of(read_file(path, max_bytes)));
        files_[name] = {content, fmt::format("\"{:x}\"", std::hash<std::string>()(*content))};
    }
} catch (const std::filesystem::filesystem_error& error) {
    throw InputError("{}: cannot read it: {}", printable(folder.string()), error.code().message());
}

HttpResponse WebFiles::answer(const HttpRequest& request) const {
    const std::string path = request.path.ends_with('/') ? request.path + "index.html" : request.path;
    const bool is_packed = accepts_gzip(request) && files_.contains(path + ".gz");
    const auto entry = files_.find(is_packed ? path + ".gz" : path);
    const std::string_view type = media_type_of(path);
    if (type.empty() || (entry == files_.end() && !files_.contains(path + ".gz")))
        return {404, "there is no such file\n"};
    if (entry == files_.end()) return {406, "this file comes only with gzip\n"};

    const File& file = entry->second;
    HttpResponse response{200,
                          "",
                          std::string(type),
                          {{"Cache-Control", "no-cache"},
                           {"ETag", file.tag},
                           {"Vary", "Accept-Encoding"},
                           {"Content-Security-Policy", page_policy},
                           {"Referrer-Policy", "no-referrer"}}};
    if (is_packed) response.headers.emplace_back("Content-Encoding", "gzip");
    if (request.header("if-none-match").find(file.tag) == std::string::npos) {
        response.shared_body = file.content;
    } else {
        response.status = 304;
    }
    return response;
}

}  // namespace rubble
