#include "client/io/keyring.h"

#include <cerrno>
#include <cstdio>
#include <cstdlib>
#include <fstream>
#include <system_error>

#ifdef _WIN32
#include <share.h>
#else
#include <sys/file.h>
#endif

#include "common/core/error.h"

namespace rubble {
namespace {

constexpr int max_kept_keys = 256;

/// Null if another client has the lock.
std::shared_ptr<void> try_lock_file(const std::filesystem::path& path) {
#ifdef _WIN32
    std::FILE* file = _wfsopen(path.c_str(), L"aN", _SH_DENYRW);
    const bool is_locked = file != nullptr;
    constexpr int in_use = EACCES;
#else
    std::FILE* file = std::fopen(path.c_str(), "ae");
    const bool is_locked = file != nullptr && flock(fileno(file), LOCK_EX | LOCK_NB) == 0;
    constexpr int in_use = EWOULDBLOCK;
#endif
    if (is_locked) return std::shared_ptr<std::FILE>(file, [](std::FILE* held) { std::fclose(held); });
    const int error = errno;
    if (file != nullptr) std::fclose(file);
    if (error == in_use) return nullptr;
    throw InputError("{}: cannot lock it: {}", path.string(), std::generic_category().message(error));
}

bool is_file_of_name(const std::filesystem::path& path, const std::string& name) {
    std::ifstream file(path, std::ios::binary);
    std::string line;
    return std::getline(file, line) && line == name;
}

std::filesystem::path folder_in_variable(const std::filesystem::path& variable) {
#ifdef _WIN32
    const wchar_t* value = _wgetenv(variable.c_str());
#else
    const char* value = std::getenv(variable.c_str());
#endif
    return value != nullptr ? std::filesystem::path(value) : std::filesystem::path();
}

}  // namespace

Key read_or_make_key(const std::filesystem::path& file) {
    std::error_code ignored;
    if (std::filesystem::file_size(file, ignored) == 0) std::filesystem::remove(file, ignored);
    if (!std::filesystem::exists(file, ignored)) write_key_file(file, random_key());
    return read_key_file(file);
}

KeptKey take_kept_key(const std::filesystem::path& folder, const std::string& name) {
    std::error_code error;
    std::filesystem::create_directories(folder, error);
    if (error) throw InputError("{}: cannot make the folder: {}", folder.string(), error.message());
    for (const bool by_name : {true, false}) {
        for (int number = 1; number <= max_kept_keys; ++number) {
            const auto file = [&](const char* kind) { return folder / (std::to_string(number) + kind); };
            if (by_name && !is_file_of_name(file(".name"), name)) continue;
            std::shared_ptr<void> lock = try_lock_file(file(".lock"));
            if (!lock) continue;
            if (!by_name) std::ofstream(file(".name"), std::ios::binary) << name << '\n';
            return {read_or_make_key(file(".key")), std::move(lock)};
        }
    }
    throw InputError("{}: all {} keys are in use", folder.string(), max_kept_keys);
}

std::filesystem::path state_folder() {
    // The XDG specification says to ignore a relative path.
    for (const char* variable : {"XDG_STATE_HOME", "LOCALAPPDATA"}) {
        if (const auto folder = folder_in_variable(variable); folder.is_absolute()) return folder / "rubble";
    }
    if (const auto home = folder_in_variable("HOME"); home.is_absolute()) return home / ".local/state/rubble";
    throw InputError("neither XDG_STATE_HOME nor HOME names a folder");
}

}  // namespace rubble
