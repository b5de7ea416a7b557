#pragma once

#include <map>
#include <string>
#include <string_view>

struct lua_State;

// Compiling a script's files, and `require`.
namespace rubble {

/// Each module's source by its name: "a.b" for a/b.lua.
using ScriptModules = std::map<std::string, std::string>;

/// Lua cuts a longer name short in its messages.
std::string chunk_name_for(std::string_view file);
std::string chunk_name_of_module(std::string_view module);

/// Pushes the file as a function, or raises an error.
void compile_script(lua_State* lua, const std::string& chunk_name, std::string_view source);

/// Sets the global `require`. `modules` must outlive the state.
void install_require(lua_State* lua, const ScriptModules& modules);

/// Throws InputError if a module does not compile that `source` requires by a literal name, itself or through
/// another. The rest may be no part of the game, and are compiled only if it asks for them.
void check_required_modules(std::string_view source, const ScriptModules& modules);

}  // namespace rubble
