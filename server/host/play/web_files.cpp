#include "server/host/play/web_files.h"

#include <algorithm>
#include <array>
#include <charconv>
#include <functional>

#include <zlib.h>

#include "common/core/error.h"
#include "common/core/files.h"
#include "common/core/text.h"

namespace rubble {

namespace {

constexpr const char* page_policy =
    "default-src 'none'; script-src 'self' 'wasm-unsafe-eval'; style-src 'self'; font-src 'self'; "
    "img-src 'self' data: blob:; media-src 'self' data: blob:; connect-src 'self'; worker-src 'self'; "
    "manifest-src 'self'; base-uri 'none'; form-action 'self'";

constexpr auto media_types = std::to_array<std::pair<std::string_view, std::string_view>>({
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
    {".oga", "audio/ogg"},
    {".opus", "audio/ogg"},
    {".flac", "audio/flac"},
    {".m4a", "audio/mp4"},
    {".aac", "audio/aac"},
    {".weba", "audio/webm"},
    {".mp4", "video/mp4"},
    {".webm", "video/webm"},
    {".ogv", "video/ogg"},
    {".vtt", "text/vtt; charset=utf-8"},
    {".jpeg", "image/jpeg"},
    {".gif", "image/gif"},
    {".avif", "image/avif"},
    {".apng", "image/apng"},
    {".bmp", "image/bmp"},
    {".ktx2", "image/ktx2"},
    {".woff", "font/woff"},
    {".ttf", "font/ttf"},
    {".otf", "font/otf"},
    {".htm", "text/html; charset=utf-8"},
    {".csv", "text/csv; charset=utf-8"},
    {".xml", "application/xml"},
    {".pdf", "application/pdf"},
    {".map", "application/json"},
    {".gltf", "model/gltf+json"},
    {".glb", "model/gltf-binary"},
    {".glsl", "text/plain; charset=utf-8"},
    {".wgsl", "text/wgsl"},
    {".fnt", "text/plain; charset=utf-8"},
    {".atlas", "text/plain; charset=utf-8"},
    {".bin", "application/octet-stream"},
    {".data", "application/octet-stream"},
    {".pck", "application/octet-stream"},
});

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

/// A gzip file ends with the CRC-32 and the size of its content. Times would not tell, since copying changes
/// them.
bool is_gzip_of(std::string_view packed, std::string_view plain) {
    const ByteView bytes = bytes_of(plain);
    std::string end;
    for (const std::uint64_t number : {crc32_z(0, bytes.data(), bytes.size()), bytes.size()}) {
        for (int shift = 0; shift < 32; shift += 8) end += static_cast<char>(number >> shift);
    }
    return packed.ends_with(end);
}

/// The first byte that a Range header asks for, and the one after its last; they may lie outside the file.
/// Nothing for several ranges or another form, which HTTP lets a server answer with the whole.
std::optional<std::pair<std::size_t, std::size_t>> wanted_range(std::string_view header, std::size_t size) {
    constexpr std::string_view unit = "bytes=";
    const std::size_t dash = header.find('-');
    if (!header.starts_with(unit) || dash == std::string_view::npos) return std::nullopt;
    const std::array texts{header.substr(unit.size(), dash - unit.size()), header.substr(dash + 1)};
    std::array<std::size_t, 2> numbers{SIZE_MAX, SIZE_MAX};
    for (std::size_t at = 0; at < texts.size(); ++at) {
        const char* end = texts[at].data() + texts[at].size();
        if (std::from_chars(texts[at].data(), end, numbers[at]).ptr != end) return std::nullopt;
    }
    if (texts[0].empty() && !texts[1].empty()) return std::pair(size - std::min(numbers[1], size), size);
    if (texts[0].empty() || numbers[0] > numbers[1]) return std::nullopt;
    return std::pair(numbers[0], numbers[1] < size ? numbers[1] + 1 : size);
}

void cut_to_range(HttpResponse& response, std::string_view header) {
    const std::size_t size = response.shared_body->size();
    const auto range = wanted_range(header, size);
    if (!range) return;
    const auto [first, end] = *range;
    const bool is_inside = first < end;
    response.status = is_inside ? 206 : 416;
    response.range = {is_inside ? first : 0, is_inside ? end - first : 0};
    response.headers.emplace_back(
        "Content-Range",
        fmt::format("bytes {}/{}", is_inside ? fmt::format("{}-{}", first, end - 1) : "*", size));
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
    // FILE.gz sorts after FILE, so erasing it leaves the loop's place alone.
    for (const auto& [name, file] : files_) {
        const auto packed = files_.find(name + ".gz");
        if (packed != files_.end() && !is_gzip_of(*packed->second.content, *file.content))
            files_.erase(packed);
    }
} catch (const std::filesystem::filesystem_error& error) {
    throw InputError("{}: cannot read it: {}", printable(folder.string()), error.code().message());
}

HttpResponse WebFiles::answer(const HttpRequest& request) const {
    const std::string path = request.path.ends_with('/') ? request.path + "index.html" : request.path;
    const std::string range = request.header("range");
    const bool is_packed =
        accepts_gzip(request) && files_.contains(path + ".gz") && (range.empty() || !files_.contains(path));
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
                           {"Accept-Ranges", "bytes"},
                           {"Content-Security-Policy", page_policy},
                           {"Referrer-Policy", "no-referrer"}}};
    if (is_packed) response.headers.emplace_back("Content-Encoding", "gzip");
    if (request.header("if-none-match").find(file.tag) == std::string::npos) {
        response.shared_body = file.content;
        const std::string held = request.header("if-range");
        if (held.empty() || held == file.tag) cut_to_range(response, range);
    } else {
        response.status = 304;
    }
    return response;
}

}  // namespace rubble
