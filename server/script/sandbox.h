#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <stdexcept>

#include "common/core/bytes.h"
#include "common/core/random.h"
#include "server/script/modules.h"
#include "server/script/script_call.h"
#include "server/script/script_value.h"

namespace rubble {

struct Machine;
struct ScriptProfile;
namespace lua_internals {
struct Value;
}

/// A call into a script has failed. The message begins with the file's name and the line.
class ScriptError : public std::runtime_error {
public:
    ScriptError(const std::string& message, const std::string& traceback, bool is_overrun)
        : std::runtime_error(message), traceback_(traceback), is_overrun_(is_overrun) {}

    /// "stack traceback:", and a line for each call that was under way, innermost first.
    const char* traceback() const { return traceback_.what(); }
    /// Whether it ran out of steps.
    bool is_overrun() const { return is_overrun_; }

private:
    /// A string that is copied without throwing.
    std::runtime_error traceback_;
    bool is_overrun_;
};

struct ScriptFunction {
    std::string_view name;
    /// An InputError that it throws becomes an error in the script.
    std::function<ScriptValue(ScriptCall&)> body;
};

/// What a host offers. The script sees one global table, calls its functions, defines hooks in it, and keeps
/// lasting data in its field `state`.
struct ScriptApi {
    std::string_view table;
    std::vector<ScriptFunction> functions;
    std::span<const std::string_view> hooks;
    /// Gets what `print` writes.
    std::function<void(ScriptCall&, std::string_view)> print;
};

/// A Lua state that reaches nothing but its API, stays within script_limits.h, and does the same on every
/// machine and across a save. An error ends one call, and leaves the variables as that call left them.
class Sandbox {
public:
    /// Compiles the main file and runs none of it. Throws InputError. `random` must outlive the sandbox.
    Sandbox(const ScriptFiles& files, ScriptApi api, Random& random);
    Sandbox(const Sandbox&) = delete;
    Sandbox& operator=(const Sandbox&) = delete;
    ~Sandbox();

    /// Renews the steps that all calls share until the next tick.
    void begin_tick();
    /// Between calls: replaces the steps that are left in this tick.
    void allow_steps(std::int64_t steps);
    std::int64_t steps_left() const;
    /// Whether a call has run out of steps in this tick. The calls after it were given more.
    bool has_overrun() const { return has_overrun_; }
    /// Whether the script is over its limit on memory, so that calls which make anything fail.
    bool is_full() const;
    bool is_running() const { return is_running_; }

    /// These throw ScriptError. A hook is named by its place in the API, and one that is not defined is
    /// skipped. Calling a hook costs no steps, since the script does not choose how often that happens.
    void run_main_chunk();
    void call(std::size_t hook, const ScriptList& arguments);
    /// Calls what ScriptCall::keep_function() kept under that key. With `is_last`, it is kept no longer.
    void call_kept(std::int64_t key, bool is_last);
    /// Gives what the hook returns: nil, a boolean, a double, or true for anything else. A function of the
    /// API may ask too, one level deep. If the steps run out then, the call that it is part of ends as well.
    ScriptValue ask(std::size_t hook, const ScriptList& arguments);
    /// Takes steps for the host's own work, as far as there are any.
    void spend(std::int64_t steps);

    bool defines(std::size_t hook) const;

    /// From now on, adds where the steps go to `profile`, which must outlive the sandbox. Only the speed
    /// changes.
    void profile_into(ScriptProfile& profile);

    /// Call it at the end of each tick. It says what in `state` is not plain data, once for each fault. A
    /// large state is looked at less often, so that the cost of a tick does not grow with it.
    std::optional<std::string> check_state();

    /// The plain data in `state`, which every later build can restore. No bytes stand for an empty table.
    Bytes save_state() const;
    /// Everything, between ticks. None while the script holds a suspended coroutine.
    /// `lasting` gets what save_state() gives, at no further cost.
    std::optional<Bytes> save_variables(Bytes* lasting = nullptr) const;
    bool can_save_variables() const;

    /// These are for a new sandbox. They throw InputError, after which it is good only for destroying.
    void restore_state(ByteView bytes);
    /// It needs the same files and API as were saved.
    void restore_variables(ByteView bytes);

private:
    using Work = std::function<void(lua_State*)>;

    void run(const Work& work);
    void run_unmetered(std::string_view failure, const Work& work);
    void push_and_call(lua_State* lua, std::size_t hook, const ScriptList& arguments, int results);
    ScriptError error_of(lua_State* runner, int status) const;
    bool names_a_file(std::string_view error) const;
    void check_memory();
    int push_api_field(int name_slot) const;
    lua_internals::Value state() const;
    std::vector<lua_internals::Value> roots() const;
    std::uint32_t fingerprint() const;

    ScriptApi api_;
    std::unique_ptr<Machine> machine_;
    std::unique_ptr<lua_State, void (*)(lua_State*)> lua_;
    /// All work is done in this coroutine, whose calls can still be read after any kind of error.
    lua_State* runner_ = nullptr;
    /// For a hook that is asked while the runner is in a call to the host.
    lua_State* inner_runner_ = nullptr;
    bool is_running_ = false;
    bool has_overrun_ = false;
    std::uint32_t fingerprint_ = 0;

    // These last from tick to tick, so they are saved.
    std::int64_t steps_since_measuring_ = 0;
    bool has_run_since_state_check_ = false;
    std::size_t ticks_until_state_check_ = 0;
    std::string state_fault_;
};

}  // namespace rubble
