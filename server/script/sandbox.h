#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <stdexcept>

#include "common/core/random.h"
#include "server/script/modules.h"
#include "server/script/script_call.h"
#include "server/script/script_value.h"

namespace rubble {

struct Machine;

/// A script has failed while running. The message begins with its name and line.
class ScriptError : public std::runtime_error {
public:
    ScriptError(const std::string& message, const std::string& traceback)
        : std::runtime_error(message), traceback_(traceback) {}

    /// "stack traceback:", and a line for each call that was under way, innermost first.
    const char* traceback() const { return traceback_.what(); }

private:
    /// A string that is copied without throwing.
    std::runtime_error traceback_;
};

struct ScriptFunction {
    std::string_view name;
    /// An InputError that it throws becomes an error in the script.
    std::function<ScriptValue(ScriptCall&)> body;
};

/// What a host has added since its first release. It takes none of a script's memory and none of the numbers
/// of its objects, so that a script which does not use it runs as it always did.
struct ScriptExtension {
    /// How many of the API's functions, from the end of their list.
    std::size_t functions = 0;
    /// For `require`. They must outlive the sandbox.
    const ScriptModules* modules = nullptr;
};

/// What a host offers. The script sees one global table, calls its functions and defines hooks in it.
struct ScriptApi {
    std::string_view table;
    std::vector<ScriptFunction> functions;
    std::span<const std::string_view> hooks;
    /// Gets what `print` writes.
    std::function<void(ScriptCall&, std::string_view)> print;
    std::optional<ScriptExtension> extension;
};

/// A Lua state that reaches nothing but its API, stays within script_limits.h, and does the same on every
/// machine. After a ScriptError it is good only for destroying.
class Sandbox {
public:
    /// Compiles the source and runs none of it. Throws InputError. `random` must outlive the sandbox.
    Sandbox(std::string_view name, std::string_view source, ScriptApi api, Random& random);
    Sandbox(const Sandbox&) = delete;
    Sandbox& operator=(const Sandbox&) = delete;
    ~Sandbox();

    /// Renews the steps that all calls share until the next tick.
    void begin_tick();
    std::int64_t steps_left() const;

    /// These throw ScriptError. A hook is named by its place in the API, and one that is not defined is
    /// skipped.
    void run_main_chunk();
    void call(std::size_t hook, const ScriptList& arguments);
    /// Gives what the hook returns: nil, a boolean, a double, or true for anything else. With an extension, a
    /// function of the API may ask too, one level deep. An error then also stops the script that called it.
    ScriptValue ask(std::size_t hook, const ScriptList& arguments);
    /// For work that the host does so as to call a hook.
    void spend(std::int64_t steps);

    bool defines(std::size_t hook) const;

private:
    void run(const std::function<void(lua_State*)>& work);
    void extend(lua_State* lua);
    void push_and_call(lua_State* lua, std::size_t hook, const ScriptList& arguments, int results);
    std::string error_text(lua_State* runner, int status) const;
    bool names_a_file(std::string_view error) const;
    int push_hook(std::size_t hook) const;

    std::string name_;
    ScriptApi api_;
    std::unique_ptr<Machine> machine_;
    std::unique_ptr<lua_State, void (*)(lua_State*)> lua_;
    /// All work is done in this coroutine, whose calls can still be read after any kind of error.
    lua_State* runner_ = nullptr;
    /// For a hook that is asked while the runner is in a call to the host.
    lua_State* inner_runner_ = nullptr;
    bool is_running_ = false;
};

}  // namespace rubble
