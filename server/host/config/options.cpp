#include "server/host/config/options.h"

#include <algorithm>
#include <charconv>

#include <fmt/format.h>
#include <unistd.h>

#include "common/core/error.h"
#include "common/core/text.h"
#include "common/world/setting_fields.h"
#include "server/host/web/url.h"

namespace rubble {

namespace {

constexpr std::array<ServerOption, 37> option_table{{
    {"level", OptionKind::path, "LEVEL|SCENARIO", "",
     "A Tiled map, a PNG or a scenario; without it, a built-in level", false},
    {"listen", OptionKind::text, "HOST:PORT", ":7777",
     "The UDP address; with no host, every IPv4 and IPv6 one"},
    {"seed", OptionKind::text, "N", "", "Fixes the randomness; without it, each room draws a seed", false},
    {"ticks", OptionKind::text, "N", "", "Ends the match at this tick", false},
    {"set", OptionKind::list, "KEY=VALUE", "", "Overrides a setting", false},
    {"layer", OptionKind::list, "NAME=ROLE", "", "Gives a layer of the level its role", false},
    {"bots", OptionKind::text, "N", "0", "Players that the server plays, in each room"},
    {"save", OptionKind::path, "FILE", "",
     "Keeps each room's match in a file, and goes on from it at the start"},
    {"checkpoint-every", OptionKind::text, "SECONDS", "300",
     "How often saves and recordings get the whole state"},
    {"record", OptionKind::path, "FILE", "", "Records the match"},
    {"overwrite", OptionKind::flag, "", "false", "Lets --record replace a file", false},
    {"resume", OptionKind::path, "FILE", "",
     "Goes on with each room's recorded match, if there is one; with no FILE, from --record or --record-dir",
     false},
    {"record-dir", OptionKind::path, "FOLDER", "", "Records each round of each room to a file of its own"},
    {"record-quota", OptionKind::text, "MB", "",
     "Deletes the oldest recordings of --record-dir to stay under this"},
    {"reports", OptionKind::path, "FILE|URL", "",
     "Appends the rules' reports to a file, or posts them to a URL"},
    {"password-file", OptionKind::path, "FILE", "", "Clients must know this password"},
    {"token-key", OptionKind::text, "KEY", "", "Takes join tokens signed for this public key"},
    {"key-file", OptionKind::path, "FILE", "",
     "The server's lasting secret key, which is made if it is missing"},
    {"ban-file", OptionKind::path, "FILE", "", "Keeps the bans over a restart; it is made if it is missing"},
    {"http", OptionKind::text, "HOST:PORT", "",
     "Serves health, status and metrics; with no host, on loopback"},
    {"admin-token-file", OptionKind::path, "FILE", "", "Opens the admin API to this bearer token"},
    {"web", OptionKind::text, "HOST:PORT", "", "Lets browsers play; with no host, on every address"},
    {"web-dir", OptionKind::path, "FOLDER", "", "A page for --web in place of the stock one"},
    {"export-web", OptionKind::path, "FOLDER", "", "Writes a page that plays from any static host, and exits",
     false},
    {"public-url", OptionKind::text, "wss://HOST/play", "",
     "Where the exported page finds this server's --web"},
    {"trusted-proxy", OptionKind::list, "ADDRESS[/BITS]", "",
     "Believes this proxy's X-Forwarded-For on --web"},
    {"room", OptionKind::list, "NAME[=LEVEL]", "main",
     "Opens a room; the first is for clients that name none"},
    {"level-dir", OptionKind::path, "FOLDER", "",
     "Where rules and the admin API find levels; without it, beside the level"},
    {"watch", OptionKind::flag, "", "false", "Starts a new match when a rule, scenario or map is saved"},
    {"player-rooms", OptionKind::text, "N", "0", "Lets players open up to N rooms, which close when empty"},
    {"max-rooms", OptionKind::text, "N", "256", "The most rooms at once"},
    {"threads", OptionKind::text, "N", "0",
     "The threads that tick rooms, and that read the port; 0 is one for each core"},
    {"drain", OptionKind::text, "SECONDS", "0", "After SIGTERM, how long to wait for the players to leave"},
    {"exit-when-empty", OptionKind::text, "SECONDS", "", "Exits this long after the last player has left"},
    {"allocation-timeout", OptionKind::text, "SECONDS", "",
     "Exits if nobody comes this long after Agones allocates the server; without it, as --exit-when-empty"},
    {"log-format", OptionKind::text, "text|json", "text", "The form of the lines on stderr"},
    {"log-level", OptionKind::text, "info|warning|error", "info", "The least that is logged"},
}};

std::string variable_for(std::string_view name) {
    std::string variable = "RUBBLE_";
    for (const char letter : name) {
        variable += letter >= 'a' && letter <= 'z' ? static_cast<char>(letter - 'a' + 'A') : '_';
    }
    return variable;
}

std::vector<std::string> option_texts(const ServerOption& option, std::string_view text) {
    if (option.kind != OptionKind::list) return {std::string(text)};
    std::vector<std::string> items;
    while (!text.empty()) {
        text.remove_prefix(std::min(text.find_first_not_of(", "), text.size()));
        const std::string_view item = text.substr(0, text.find(','));
        if (!item.empty()) items.emplace_back(trimmed(item));
        text.remove_prefix(item.size());
    }
    return items;
}

}  // namespace

std::span<const ServerOption> server_options() {
    return option_table;
}

Environment process_environment() {
    Environment environment;
    for (char** entry = environ; *entry != nullptr; ++entry) {
        const std::string_view text = *entry;
        const std::size_t equals = text.find('=');
        if (equals != std::string_view::npos)
            environment.emplace(text.substr(0, equals), text.substr(equals + 1));
    }
    return environment;
}

OptionValues::OptionValues(const Flags& flags, const Environment& environment) {
    for (const auto& [variable, text] : environment) {
        // A value that comes from a file, as a Kubernetes secret's does, often brings that file's line end.
        const std::string value(trimmed(text));
        if (variable.starts_with("RUBBLE_") && !value.empty()) add_variable(variable, value);
    }
    for (const auto& [name, texts] : flags) {
        OptionValue& value = values_[name];
        // These hold many keys, and a later entry wins only over one of its own key.
        if (name != "set" && name != "layer") value.texts.clear();
        value.texts.insert(value.texts.end(), texts.begin(), texts.end());
        value.origin = name == "level" ? "the command line" : "--" + name;
    }
}

void OptionValues::add_variable(const std::string& variable, const std::string& text) {
    const auto add = [&](std::string_view name, const std::vector<std::string>& texts) {
        OptionValue& value = values_[std::string(name)];
        value.texts.insert(value.texts.end(), texts.begin(), texts.end());
        value.origin = variable;
    };
    std::vector<std::string> known;
    for (const ServerOption& option : option_table) {
        if (known.emplace_back(variable_for(option.name)) == variable)
            return add(option.name, option_texts(option, text));
    }
    for (const Field<Settings>& field : setting_fields()) {
        if (known.emplace_back(variable_for(field.key)) == variable) {
            return add("set", {fmt::format("{}={}", field.key, text)});
        }
    }
    for (const std::string_view key : retired_keys) {
        if (variable_for(key) == variable) return add("set", {fmt::format("{}={}", key, text)});
    }
    // Kubernetes makes such variables for a Service named "rubble", so they cannot be errors.
    const std::vector<std::string_view> choices(known.begin(), known.end());
    warnings_.push_back(fmt::format("{} is ignored{}", variable, suggestion(variable, choices)));
}

void OptionValues::add_scenario(const std::map<std::string, std::string>& table,
                                const std::filesystem::path& file) {
    for (const auto& [key, text] : table) {
        std::string name = lower_case(key);
        std::ranges::replace(name, '_', '-');
        const auto* option = std::ranges::find(option_table, name, &ServerOption::name);
        if (option == option_table.end() || !option->in_scenario) {
            std::vector<std::string_view> names;
            for (const ServerOption& each : option_table) {
                if (each.in_scenario) names.push_back(each.name);
            }
            throw InputError("{}: [server] has no key \"{}\"{}", file.string(), printable(key),
                             suggestion(name, names));
        }
        std::vector<std::string> texts = option_texts(*option, text);
        for (std::string& item : texts) {
            if (option->kind != OptionKind::path && (name != "room" || item.find('=') == std::string::npos))
                continue;
            if (name == "reports" && is_url(item)) continue;
            const std::size_t path_at = name == "room" ? item.find('=') + 1 : 0;
            std::ranges::replace(item, '\\', '/');
            item = item.substr(0, path_at) + (file.parent_path() / item.substr(path_at)).string();
        }
        values_.try_emplace(name, OptionValue{texts, fmt::format("{}: server.{}", file.string(), key)});
    }
}

std::optional<OptionValue> OptionValues::find(std::string_view name) const {
    if (const auto given = values_.find(name); given != values_.end()) return given->second;
    const std::string_view fallback =
        std::ranges::find(option_table, name, &ServerOption::name)->default_value;
    if (fallback.empty()) return std::nullopt;
    return OptionValue{{std::string(fallback)}, "the default"};
}

std::vector<std::string> OptionValues::list(std::string_view name) const {
    return find(name).value_or(OptionValue{}).texts;
}

std::optional<std::string> OptionValues::text(std::string_view name) const {
    const std::vector<std::string> texts = list(name);
    if (texts.empty()) return std::nullopt;
    return texts.back();
}

std::optional<std::uint64_t> OptionValues::number(std::string_view name, std::uint64_t low,
                                                  std::uint64_t high) const {
    const std::optional<std::string> typed = text(name);
    if (!typed) return std::nullopt;
    std::string_view digits = *typed;
    if (digits.ends_with(".0")) digits.remove_suffix(2);
    std::uint64_t value = 0;
    const auto [stop, error] = std::from_chars(digits.data(), digits.data() + digits.size(), value);
    if (error != std::errc() || stop != digits.data() + digits.size() || value < low || value > high) {
        fail(name, fmt::format("\"{}\" is not a whole number from {} to {}", printable(*typed), low, high));
    }
    return value;
}

double OptionValues::seconds(std::string_view name, double low, double high) const {
    const std::string typed = text(name).value_or("");
    double value = 0;
    const auto [stop, error] = std::from_chars(typed.data(), typed.data() + typed.size(), value);
    if (error != std::errc() || stop != typed.data() + typed.size() || !(value >= low && value <= high))
        fail(name,
             fmt::format("\"{}\" is not a number of seconds from {} to {}", printable(typed), low, high));
    return value;
}

std::size_t OptionValues::choice(std::string_view name, std::span<const std::string_view> words) const {
    const std::string typed = text(name).value_or("");
    const auto word = std::ranges::find(words, lower_case(typed));
    if (word == words.end())
        fail(name, fmt::format("\"{}\" is none of {}", printable(typed), fmt::join(words, ", ")));
    return word - words.begin();
}

bool OptionValues::flag(std::string_view name) const {
    constexpr std::array<std::string_view, 6> words{"false", "true", "0", "1", "no", "yes"};
    return choice(name, words) % 2 == 1;
}

void OptionValues::fail(std::string_view name, std::string_view problem) const {
    throw InputError("{}: {}", find(name).value_or(OptionValue{{}, fmt::format("--{}", name)}).origin,
                     problem);
}

}  // namespace rubble
