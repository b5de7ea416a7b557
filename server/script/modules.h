#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <vector>

struct lua_State;

// Compiling a script's files, and `require`.
namespace rubble {

namespace lua_internals {
struct Prototype;
}

/// Each module's source by its name: "a.b" for a/b.lua.
using ScriptModules = std::map<std::string, std::string>;

/// A script's source. What it refers to must outlive whatever runs it.
struct ScriptFiles {
    std::string_view name;
    std::string_view source;
    const ScriptModules& modules;
};

/// Lua cuts a longer name short in its messages.
std::string chunk_name_for(std::string_view file);
std::string chunk_name_of_module(std::string_view module);

/// Pushes one of the machine's files as a function, or raises an error. 0 is the main file, and modules count
/// from 1. It gives the file's functions: the file itself, then those in it, then those in them, and so on.
std::vector<lua_internals::Prototype*> compile_file(lua_State* lua, std::uint32_t file);

/// Sets the global `require`, and pushes the table of what each module has returned.
void install_require(lua_State* lua);

/// Throws InputError if a module does not compile that the main file requires by a literal name, itself or
/// through another. The rest may be no part of the game, and are compiled only if it asks for them.
void check_required_modules(const ScriptFiles& files);

}  // namespace rubble
