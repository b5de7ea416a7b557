#include "common/net/keys.h"

#include <sodium.h>

#include "common/core/error.h"
#include "common/core/files.h"
#include "common/core/text.h"
#include "common/net/crypto.h"

namespace rubble {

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

}  // namespace rubble
