#include "server/script/sandbox.h"

#include <algorithm>
#include <clocale>
#include <cmath>
#include <utility>

#include "common/core/error.h"
#include "common/core/text.h"
#include "server/script/api_table.h"
#include "server/script/library.h"
#include "server/script/machine.h"

namespace rubble {
namespace {

/// The main thread runs nothing. Its stack keeps what the sandbox needs, and then each hook's name.
constexpr int runner_slot = 1;
constexpr int main_chunk_slot = runner_slot + 1;
constexpr int api_slot = main_chunk_slot + 1;
constexpr int first_hook_slot = api_slot + 1;

constexpr std::int64_t steps_per_hook = 20;

/// While it lasts, this thread runs a script: in the "C" locale, whatever the program's is.
class RunningScript {
public:
    explicit RunningScript(Machine& machine)
        : outer_machine_(std::exchange(running_machine(), &machine)), outer_locale_(uselocale(c_locale())) {}
    RunningScript(const RunningScript&) = delete;
    RunningScript& operator=(const RunningScript&) = delete;
    ~RunningScript() {
        uselocale(outer_locale_);
        running_machine() = outer_machine_;
    }

private:
    static locale_t c_locale() {
        static auto* const locale = newlocale(LC_ALL_MASK, "C", nullptr);
        return locale;
    }

    Machine* outer_machine_;
    locale_t outer_locale_;
};

using ScriptWork = std::function<void(lua_State*)>;

int do_script_work(lua_State* lua) {
    const auto& work = **static_cast<const ScriptWork**>(lua_touserdata(lua, 1));
    lua_pop(lua, 1);
    work(lua);
    return 0;
}

std::string description_of(const lua_Debug& frame) {
    if (frame.name != nullptr) return fmt::format("function '{}'", printable(cut_to(frame.name, LUA_IDSIZE)));
    if (frame.linedefined == 0) return "main chunk";
    return fmt::format("function <{}:{}>", frame.short_src, frame.linedefined);
}

/// Lua's own traceback needs the script's memory, which may be what ran out.
std::string traceback_of(lua_State* lua) {
    constexpr int most_levels = 24;
    std::string text = "stack traceback:";
    lua_Debug frame{};
    for (int level = 0; lua_getstack(lua, level, &frame) != 0; ++level) {
        if (level == most_levels) return text + "\n\t...";
        lua_getinfo(lua, "Sln", &frame);
        if (frame.currentline > 0) {
            text +=
                fmt::format("\n\t{}:{}: in {}", frame.short_src, frame.currentline, description_of(frame));
        } else if (frame.name != nullptr) {
            text += "\n\t[C]: in " + description_of(frame);
        }
    }
    return text;
}

ScriptValue answer_on_top(lua_State* lua, std::string_view table, std::string_view hook) {
    if (lua_isnil(lua, -1)) return {};
    if (lua_isboolean(lua, -1)) return lua_toboolean(lua, -1) != 0;
    if (lua_type(lua, -1) != LUA_TNUMBER) return true;
    const double number = lua_tonumber(lua, -1);
    if (std::isnan(number)) raise_error(lua, fmt::format("{}.{} returned nan", table, hook));
    return number;
}

}  // namespace

Sandbox::Sandbox(std::string_view name, std::string_view source, ScriptApi api, Random& random)
    : name_(chunk_name_for(name)),
      api_(std::move(api)),
      machine_(std::make_unique<Machine>(random)),
      lua_(new_bounded_state(*machine_), lua_close),
      runner_(lua_newthread(lua_.get())) {
    try {
        run([&](lua_State* lua) {
            open_confined_library(lua);
            compile_script(lua, name_, source);
            install_api(lua, api_);
            if (api_.extension) extend(lua);
            const int kept = 2 + static_cast<int>(api_.hooks.size());
            luaL_checkstack(lua, kept, nullptr);
            for (const std::string_view hook : api_.hooks) push_text(lua, hook);
            if (lua_checkstack(lua_.get(), kept + LUA_MINSTACK) == 0)
                raise_error(lua, machine_->memory_fault);
            lua_xmove(lua, lua_.get(), kept);
        });
    } catch (const ScriptError& error) {
        throw InputError("{}", printable(error.what()));
    }
    begin_tick();
}

Sandbox::~Sandbox() = default;

void Sandbox::begin_tick() {
    machine_->steps_left = max_script_steps_per_tick;
    machine_->memory_fault.clear();
}

std::int64_t Sandbox::steps_left() const {
    return machine_->steps_left;
}

void Sandbox::run_main_chunk() {
    run([&](lua_State* lua) {
        lua_pushvalue(lua_.get(), main_chunk_slot);
        lua_xmove(lua_.get(), lua, 1);
        lua_call(lua, 0, 0);
    });
}

void Sandbox::call(std::size_t hook, const ScriptList& arguments) {
    if (!defines(hook)) return;
    machine_->steps_left -= steps_per_hook;
    run([&](lua_State* lua) { push_and_call(lua, hook, arguments, 0); });
}

ScriptValue Sandbox::ask(std::size_t hook, const ScriptList& arguments) {
    ScriptValue answer;
    if (!defines(hook)) return answer;
    machine_->steps_left -= steps_per_hook;
    run([&](lua_State* lua) {
        push_and_call(lua, hook, arguments, 1);
        answer = answer_on_top(lua, api_.table, api_.hooks[hook]);
    });
    return answer;
}

void Sandbox::spend(std::int64_t steps) {
    machine_->steps_left -= steps;
    if (machine_->steps_left < 0) run([](lua_State* lua) { rubble::spend(lua, 0); });
}

bool Sandbox::defines(std::size_t hook) const {
    if (hook >= api_.hooks.size()) return false;
    const bool defined = push_hook(hook) != LUA_TNIL;
    lua_pop(lua_.get(), 1);
    return defined;
}

int Sandbox::push_hook(std::size_t hook) const {
    lua_pushvalue(lua_.get(), first_hook_slot + static_cast<int>(hook));
    return lua_rawget(lua_.get(), api_slot);
}

void Sandbox::extend(lua_State* lua) {
    constexpr std::uint64_t beyond_any_script = std::uint64_t{1} << 62;
    const std::size_t used_bytes = machine_->used_bytes;
    const std::uint64_t last_serial = machine_->objects.continue_from(beyond_any_script);
    add_functions(lua, api_, api_.functions.size() - api_.extension->functions, api_.functions.size());
    if (api_.extension->modules != nullptr) install_require(lua, *api_.extension->modules);
    inner_runner_ = lua_newthread(lua);
    lua_setfield(lua, LUA_REGISTRYINDEX, "inner runner");
    machine_->objects.continue_from(last_serial);
    machine_->max_bytes += machine_->used_bytes - std::min(used_bytes, machine_->used_bytes);
}

void Sandbox::push_and_call(lua_State* lua, std::size_t hook, const ScriptList& arguments, int results) {
    push_hook(hook);
    lua_xmove(lua_.get(), lua, 1);
    for (const ScriptValue& argument : arguments) push_value(lua, argument);
    lua_call(lua, static_cast<int>(arguments.size()), results);
}

void Sandbox::run(const ScriptWork& work) {
    const RunningScript running(*machine_);
    const bool was_running = std::exchange(is_running_, true);
    lua_State* runner = was_running ? inner_runner_ : runner_;
    const ScriptWork* pointer = &work;
    lua_pushcfunction(runner, do_script_work);
    lua_pushlightuserdata(runner, static_cast<void*>(&pointer));
    int results = 0;
    const int status = lua_resume(runner, nullptr, 1, &results);
    is_running_ = was_running;
    if (status == LUA_OK && machine_->fatal_fault.empty()) return;
    std::string text = error_text(runner, status);
    if (!names_a_file(text)) {
        const std::string line = line_prefix(runner);
        text.insert(0, line.empty() ? name_ + ": " : line);
    }
    machine_->fatal_fault = text;
    machine_->steps_left = -max_script_steps_per_tick;
    throw ScriptError(text, traceback_of(runner));
}

std::string Sandbox::error_text(lua_State* runner, int status) const {
    if (!machine_->fatal_fault.empty()) return machine_->fatal_fault;
    if (status == LUA_ERRMEM && !machine_->memory_fault.empty()) return machine_->memory_fault;
    if (lua_type(runner, -1) == LUA_TSTRING) return std::string(check_text(runner, -1));
    return fmt::format("an error was raised with a {} value", luaL_typename(runner, -1));
}

bool Sandbox::names_a_file(std::string_view error) const {
    if (error.starts_with(name_ + ":")) return true;
    if (!api_.extension || api_.extension->modules == nullptr) return false;
    return std::ranges::any_of(*api_.extension->modules, [&](const auto& module) {
        return error.starts_with(chunk_name_of_module(module.first) + ":");
    });
}

}  // namespace rubble
