#include "server/script/modules.h"

#include <algorithm>
#include <memory>
#include <set>
#include <vector>

#include "common/core/error.h"
#include "common/core/text.h"
#include "server/script/machine.h"

namespace rubble {
namespace {

constexpr std::int64_t steps_per_require = 20;
constexpr std::int64_t steps_per_suggested_module = 200;
constexpr std::int64_t compiled_bytes_per_step = 4;
constexpr std::size_t longest_quoted_name = 128;

/// What each module has returned.
constexpr int loaded_upvalue = lua_upvalueindex(1);

std::string file_of_module(std::string_view module) {
    std::string file(module);
    std::ranges::replace(file, '.', '/');
    return file + ".lua";
}

void compile_script(lua_State* lua, const std::string& chunk_name, std::string_view source) {
    constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF";
    if (source.starts_with(byte_order_mark)) source.remove_prefix(byte_order_mark.size());
    if (source.starts_with("\xFF\xFE") || source.starts_with("\xFE\xFF"))
        raise_error(lua, "the file is in UTF-16; save it as UTF-8");
    // "t" refuses bytecode, which Lua does not check.
    if (luaL_loadbufferx(lua, source.data(), source.size(), ("=" + chunk_name).c_str(), "t") != LUA_OK)
        lua_error(lua);
}

[[noreturn]] void raise_missing_module(lua_State* lua, std::string_view name, const ScriptModules& modules) {
    spend(lua, steps_per_suggested_module * std::ssize(modules));
    std::vector<std::string_view> names;
    for (const auto& [known, source] : modules) names.emplace_back(known);
    name = cut_to(name, longest_quoted_name);
    raise_error(lua, fmt::format("require: the rules' folder has no {}{}", printable(file_of_module(name)),
                                 suggestion(name, names)));
}

/// Marks a module as running, until it returns or an error unwinds past it.
class LoadingModule {
public:
    LoadingModule(Machine& machine, std::string_view name)
        : machine_(machine), entry_(machine.loading.emplace(name).first) {}
    LoadingModule(const LoadingModule&) = delete;
    LoadingModule& operator=(const LoadingModule&) = delete;
    ~LoadingModule() { machine_.loading.erase(entry_); }

private:
    Machine& machine_;
    decltype(Machine::loading)::iterator entry_;
};

int require_module(lua_State* lua) {
    Machine& machine = machine_of(lua);
    const ScriptModules& modules = machine.files.modules;
    const std::string_view name = check_text(lua, 1);
    spend(lua, steps_per_require + std::ssize(name) / 16);
    lua_settop(lua, 1);
    lua_pushvalue(lua, 1);
    if (lua_rawget(lua, loaded_upvalue) != LUA_TNIL) return 1;
    if (machine.loading.contains(name)) {
        raise_error(lua, fmt::format("require: {} requires itself, directly or through another module",
                                     chunk_name_of_module(name)));
    }
    const auto found = modules.find(std::string(name));
    if (found == modules.end()) raise_missing_module(lua, name, modules);

    const LoadingModule loading(machine, name);
    spend(lua, std::ssize(found->second) / compiled_bytes_per_step);
    compile_file(lua, static_cast<std::uint32_t>(std::distance(modules.begin(), found) + 1));
    lua_pushvalue(lua, 1);
    lua_call(lua, 1, 1);
    if (lua_isnil(lua, -1)) lua_pushboolean(lua, 1);
    lua_pushvalue(lua, 1);
    lua_pushvalue(lua, -2);
    lua_rawset(lua, loaded_upvalue);
    return 1;
}

/// The `a.b` of each `require("a.b")` and `require "a.b"` that is not in a comment of one line.
std::vector<std::string> literal_requires(std::string_view source) {
    constexpr std::string_view word = "require";
    constexpr std::size_t none = std::string_view::npos;
    std::vector<std::string> names;
    for (std::size_t start = 0; start < source.size();) {
        const std::size_t end = std::min(source.find('\n', start), source.size());
        std::string_view line = source.substr(start, end - start);
        line = line.substr(0, line.find("--"));
        for (std::size_t at = line.find(word); at != none; at = line.find(word, at + 1)) {
            const std::size_t quote = line.find_first_not_of(" \t(", at + word.size());
            if (quote == none || (line[quote] != '"' && line[quote] != '\'')) continue;
            const std::string_view rest = line.substr(quote + 1, longest_quoted_name);
            names.emplace_back(rest.substr(0, rest.find(line[quote])));
        }
        start = end + 1;
    }
    return names;
}

int compile_module(lua_State* lua) {
    const auto& [name, source] = **static_cast<const ScriptModules::value_type**>(lua_touserdata(lua, 1));
    compile_script(lua, chunk_name_of_module(name), source);
    return 0;
}

/// In a state of its own, so that the script pays for a module only when it loads it.
void check_module(const ScriptModules::value_type* module) {
    const std::unique_ptr<lua_State, void (*)(lua_State*)> lua(luaL_newstate(), lua_close);
    if (!lua) throw std::bad_alloc();
    lua_pushcfunction(lua.get(), compile_module);
    lua_pushlightuserdata(lua.get(), static_cast<void*>(&module));
    if (lua_pcall(lua.get(), 1, 0, 0) == LUA_OK) return;
    const std::string file = chunk_name_of_module(module->first) + ":";
    const std::string text = printable(check_text(lua.get(), -1));
    throw InputError("{}{}", text.starts_with(file) ? "" : file + " ", text);
}

}  // namespace

std::string chunk_name_for(std::string_view file) {
    return printable(file).substr(0, LUA_IDSIZE - 1);
}

std::string chunk_name_of_module(std::string_view module) {
    return chunk_name_for(file_of_module(module));
}

std::vector<lua_internals::Prototype*> compile_file(lua_State* lua, std::uint32_t file) {
    Machine& machine = machine_of(lua);
    if (file == 0) {
        compile_script(lua, chunk_name_for(machine.files.name), machine.files.source);
    } else {
        const auto& [name, source] = *std::next(machine.files.modules.begin(), file - 1);
        compile_script(lua, chunk_name_of_module(name), source);
    }
    std::vector functions{lua_internals::top_value(lua).as<lua_internals::LuaClosure>().function};
    for (std::uint32_t index = 0; index < functions.size(); ++index) {
        const lua_internals::Prototype* function = functions[index];
        machine.places[function] = {file, index};
        functions.insert(functions.end(), function->children, function->children + function->child_count);
    }
    return functions;
}

void install_require(lua_State* lua) {
    lua_newtable(lua);
    lua_pushvalue(lua, -1);
    lua_pushcclosure(lua, require_module, 1);
    lua_setglobal(lua, "require");
}

void check_required_modules(const ScriptFiles& files) {
    const ScriptModules& modules = files.modules;
    std::set<std::string> checked;
    std::vector<std::string_view> sources{files.source};
    for (std::size_t next = 0; next < sources.size(); ++next) {
        for (const std::string& name : literal_requires(sources[next])) {
            const auto found = modules.find(name);
            if (found == modules.end() || !checked.insert(name).second) continue;
            check_module(&*found);
            sources.emplace_back(found->second);
        }
    }
}

}  // namespace rubble
