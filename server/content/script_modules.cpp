#include "server/content/script_modules.h"

#include <algorithm>
#include <set>

#include "common/core/text.h"

namespace rubble {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view module_name_letters =
    "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-.";

/// What stands between two quotes, or in long brackets, and has only these letters.
std::set<std::string> quoted_names(std::string_view source, std::string_view letters) {
    std::set<std::string> names;
    for (std::size_t at = 0; (at = source.find_first_of("\"'[", at)) != std::string_view::npos;) {
        const bool is_long = source[at] == '[';
        const bool opens = !is_long || (at > 0 && source[at - 1] == '[');
        const char closing = is_long ? ']' : source[at];
        const std::size_t start = at + 1;
        at = source.find_first_not_of(letters, start);
        if (opens && at != std::string_view::npos && source[at] == closing)
            names.emplace(source.substr(start, at - start));
    }
    return names;
}

class ScriptReader {
public:
    ScriptReader(fs::path file, SourceFiles& files) : file_(std::move(file)), files_(files) {}

    Script read() {
        script_ = {file_.filename().string(), source_of(file_)};
        note_names_in(script_.source);
        while (!waiting_.empty()) {
            const std::string name = std::move(waiting_.back());
            waiting_.pop_back();
            if (name.ends_with('.')) {
                note_folder(name);
            } else {
                add_module(name);
            }
        }
        return std::move(script_);
    }

private:
    std::string source_of(const fs::path& path) {
        const Bytes bytes = files_.read(path, max_script_bytes);
        return std::string(utf8_text(bytes, Origin::of(path.string())));
    }

    void note(const std::string& name) {
        if (seen_.insert(name).second) waiting_.push_back(name);
    }

    void note_names_in(std::string_view source) {
        if (source.find("require") == std::string_view::npos) return;
        for (const std::string& name : quoted_names(source, module_name_letters)) note(name);
        ask_for_required_in(source);
    }

    /// So that --watch notices a module that is written after its `require`. Most quoted names are no
    /// module's, so this takes only those that follow the word.
    void ask_for_required_in(std::string_view source) {
        constexpr std::string_view word = "require";
        for (std::size_t at = 0;
             required_ < max_script_modules && (at = source.find(word)) != std::string_view::npos;) {
            source.remove_prefix(at + word.size());
            const std::size_t start = source.find_first_not_of(" (\"'[");
            if (start == 0 || start == std::string_view::npos) continue;
            const std::size_t end = source.find_first_not_of(module_name_letters, start);
            if (const std::optional<fs::path> relative = module_file(source.substr(start, end - start))) {
                files_.ask_for(file_.parent_path() / *relative);
                ++required_;
            }
        }
    }

    void note_folder(const std::string& prefix) {
        const std::optional<fs::path> any = module_file(prefix + "any");
        if (!any) return;
        for (const fs::path name : files_.names_in(file_.parent_path() / any->parent_path())) {
            if (name.extension() == ".lua") note(prefix + name.stem().string());
        }
    }

    void add_module(const std::string& name) {
        const std::optional<fs::path> relative = module_file(name);
        if (!relative) return;
        const fs::path path = file_.parent_path() / *relative;
        if (path == file_ || !files_.exists(path)) return;
        const std::string& source = script_.modules[name] = source_of(path);
        module_bytes_ += source.size();
        if (script_.modules.size() > max_script_modules || module_bytes_ > max_module_bytes) {
            Origin::of(path.string())
                .fail("with this one the rules have more than {} modules or {} KiB of them",
                      max_script_modules, max_module_bytes >> 10);
        }
        note_names_in(source);
    }

    fs::path file_;
    SourceFiles& files_;
    Script script_;
    std::set<std::string> seen_;
    std::vector<std::string> waiting_;
    std::size_t module_bytes_ = 0;
    std::size_t required_ = 0;
};

}  // namespace

std::optional<fs::path> module_file(std::string_view name) {
    const bool is_plain = !name.empty() && name.size() <= max_label_bytes &&
                          name.find_first_not_of(module_name_letters) == std::string_view::npos &&
                          !name.starts_with('.') && !name.ends_with('.') &&
                          name.find("..") == std::string_view::npos;
    if (!is_plain) return {};
    std::string path(name);
    std::ranges::replace(path, '.', '/');
    return path + ".lua";
}

Script read_script(const fs::path& file, SourceFiles& files) {
    return ScriptReader(file, files).read();
}

bool mentions(const Script& rules, std::string_view text) {
    const auto holds_it = [&](const auto& module) { return module.second.find(text) != std::string::npos; };
    return rules.source.find(text) != std::string::npos || std::ranges::any_of(rules.modules, holds_it);
}

std::set<std::string> pictures_named_in(const Script& rules) {
    const std::string letters = std::string(module_name_letters) + "/ ";
    std::set<std::string> names = quoted_names(rules.source, letters);
    for (const auto& [name, source] : rules.modules) names.merge(quoted_names(source, letters));
    std::erase_if(names, [](const std::string& name) {
        return !lower_case(name).ends_with(".png") || name.starts_with('/') ||
               name.size() > max_asset_name_bytes;
    });
    return names;
}

}  // namespace rubble
