#include "common/net/keys.h"

#include <cerrno>
#include <system_error>

#include <fcntl.h>
#include <sodium.h>
#include <sys/stat.h>
#include <unistd.h>
#ifdef _WIN32
#include <io.h>
#endif

#include "common/core/error.h"
#include "common/core/files.h"
#include "common/core/text.h"
#include "common/net/crypto.h"

namespace rubble {
namespace {

constexpr std::string_view key_account_prefix = "key:";
constexpr std::size_t fingerprint_digits = 32;

}  // namespace

Key random_key() {
    return random_bytes<sizeof(Key)>();
}

Key server_public_key(const Key& seed) {
    return exchange_keys(seed).public_key;
}

std::string key_text(const Key& key) {
    std::array<char, 2 * sizeof(Key) + 1> text{};
    return sodium_bin2hex(text.data(), text.size(), key.data(), key.size());
}

std::string fingerprint(std::string_view purpose, ByteView bytes) {
    return key_text(digest({bytes_of(purpose), bytes})).substr(0, fingerprint_digits);
}

std::string key_account(std::string_view purpose, const Key& key) {
    return std::string(key_account_prefix) + fingerprint(purpose, key);
}

bool looks_like_key_account(std::string_view name) {
    return name.starts_with(key_account_prefix) &&
           name.size() == key_account_prefix.size() + fingerprint_digits;
}

Key parse_key(std::string_view text) {
    Key key{};
    std::size_t length = 0;
    if (text.empty() ||
        sodium_hex2bin(key.data(), key.size(), text.data(), text.size(), " \t\r\n", &length, nullptr) != 0 ||
        length != key.size()) {
        throw InputError("a key is 64 hexadecimal digits, as rubble-token prints them");
    }
    return key;
}

std::string read_secret_file(const std::filesystem::path& path) {
    constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF";
    std::string text(text_of(read_file(path, 4096)));
    if (text.starts_with(byte_order_mark)) text.erase(0, byte_order_mark.size());
    if (text.find('\0') != std::string::npos)
        throw InputError("{}: the file is UTF-16 or not text at all; save it as UTF-8", path.string());
    text = std::string(trimmed(text));
    if (text.empty()) throw InputError("{}: the file is empty", path.string());
    if (text.find_first_of("\r\n") != std::string::npos) {
        throw InputError("{}: the file has several lines, and a secret is one", path.string());
    }
    // Nobody could type such a password into a page, and nothing else would tell them why it is wrong.
    if (printable(text) != text) {
        throw InputError(
            "{}: the file has an invisible character or is not UTF-8; type it again, and save it as UTF-8",
            path.string());
    }
    return text;
}

Key read_key_file(const std::filesystem::path& path) {
    const std::string text = read_secret_file(path);
    try {
        return parse_key(text);
    } catch (const InputError& error) {
        throw InputError("{}: {}", path.string(), error.what());
    }
}

void write_key_file(const std::filesystem::path& path, const Key& key) {
    const std::string line = key_text(key) + "\n";
#ifdef _WIN32
    const int file = _wopen(path.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_BINARY, S_IREAD | S_IWRITE);
    const auto flush_to_disk = _commit;
#else
    const int file = open(path.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, S_IRUSR | S_IWUSR);
    const auto flush_to_disk = fsync;
#endif
    const bool written = file >= 0 &&
                         write(file, line.data(), static_cast<unsigned>(line.size())) == std::ssize(line) &&
                         flush_to_disk(file) == 0;
    const std::string problem = std::generic_category().message(errno);
    if (file >= 0) close(file);
    std::error_code ignored;
    if (file >= 0 && !written) std::filesystem::remove(path, ignored);
    if (!written) throw InputError("{}: cannot save a new key: {}", path.string(), problem);
}

}  // namespace rubble
