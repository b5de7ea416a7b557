#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <vector>

// rubble-server's options as text: what they are, and which source wins.
namespace rubble {

enum class OptionKind : std::uint8_t { text, path, list, flag };

/// The one declaration of an option. It is the flag --NAME, the variable RUBBLE_NAME and a key of `[server]`.
struct ServerOption {
    std::string_view name;
    OptionKind kind;
    std::string_view placeholder;
    std::string_view default_value;
    std::string_view help;
    /// False where a scenario has a place of its own for it, or must not decide it.
    bool in_scenario = true;
};

std::span<const ServerOption> server_options();

using Flags = std::map<std::string, std::vector<std::string>, std::less<>>;
using Environment = std::map<std::string, std::string, std::less<>>;

Environment process_environment();

struct OptionValue {
    std::vector<std::string> texts;
    /// Where it was given, such as "--listen" or "RUBBLE_LISTEN".
    std::string origin;
};

/// Flags win over variables, and variables over the scenario. Each reader throws an InputError that names the
/// value's origin.
class OptionValues {
public:
    OptionValues(const Flags& flags, const Environment& environment);

    /// Its paths are relative to the file.
    void add_scenario(const std::map<std::string, std::string>& table, const std::filesystem::path& file);

    /// With its default if it was not given. Nothing if it has none.
    std::optional<OptionValue> find(std::string_view name) const;

    std::optional<std::string> text(std::string_view name) const;
    std::vector<std::string> list(std::string_view name) const;
    std::optional<std::uint64_t> number(std::string_view name, std::uint64_t low, std::uint64_t high) const;
    /// It may have a fraction. The option must have a default.
    double seconds(std::string_view name, double low, double high) const;
    /// The index of the word.
    std::size_t choice(std::string_view name, std::span<const std::string_view> words) const;
    bool flag(std::string_view name) const;

    [[noreturn]] void fail(std::string_view name, std::string_view problem) const;

    /// About RUBBLE_* variables that mean nothing.
    const std::vector<std::string>& warnings() const { return warnings_; }

private:
    void add_variable(const std::string& variable, const std::string& text);

    std::map<std::string, OptionValue, std::less<>> values_;
    std::vector<std::string> warnings_;
};

}  // namespace rubble
