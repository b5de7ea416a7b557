#include "server/script/sandbox.h"

#include <clocale>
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

void compile_script(lua_State* lua, const std::string& name, std::string_view source) {
    constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF";
    if (source.starts_with(byte_order_mark)) source.remove_prefix(byte_order_mark.size());
    if (source.starts_with("\xFF\xFE") || source.starts_with("\xFE\xFF"))
        raise_error(lua, "the file is in UTF-16; save it as UTF-8");
    // "t" refuses bytecode, which Lua does not check.
    if (luaL_loadbufferx(lua, source.data(), source.size(), ("=" + name).c_str(), "t") != LUA_OK)
        lua_error(lua);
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

/// Lua cuts a longer name short in its messages.
std::string chunk_name_for(std::string_view name) {
    return printable(name).substr(0, LUA_IDSIZE - 1);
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
    run([&](lua_State* lua) {
        push_hook(hook);
        lua_xmove(lua_.get(), lua, 1);
        for (const ScriptValue& argument : arguments) push_value(lua, argument);
        lua_call(lua, static_cast<int>(arguments.size()), 0);
    });
}

void Sandbox::spend(std::int64_t steps) {
    machine_->steps_left -= steps;
    if (machine_->steps_left < 0) run([](lua_State* lua) { rubble::spend(lua, 0); });
}

bool Sandbox::defines(std::size_t hook) const {
    const bool defined = push_hook(hook) != LUA_TNIL;
    lua_pop(lua_.get(), 1);
    return defined;
}

int Sandbox::push_hook(std::size_t hook) const {
    lua_pushvalue(lua_.get(), first_hook_slot + static_cast<int>(hook));
    return lua_rawget(lua_.get(), api_slot);
}

void Sandbox::run(const ScriptWork& work) {
    const RunningScript running(*machine_);
    const ScriptWork* pointer = &work;
    lua_pushcfunction(runner_, do_script_work);
    lua_pushlightuserdata(runner_, static_cast<void*>(&pointer));
    int results = 0;
    const int status = lua_resume(runner_, nullptr, 1, &results);
    if (status == LUA_OK && machine_->step_fault.empty()) return;
    const std::string text = error_text(status);
    if (text.starts_with(name_ + ":")) throw ScriptError(text, traceback_of(runner_));
    const std::string line = line_prefix(runner_);
    throw ScriptError((line.empty() ? name_ + ": " : line) + text, traceback_of(runner_));
}

std::string Sandbox::error_text(int status) const {
    if (!machine_->step_fault.empty()) return machine_->step_fault;
    if (status == LUA_ERRMEM && !machine_->memory_fault.empty()) return machine_->memory_fault;
    if (lua_type(runner_, -1) == LUA_TSTRING) return std::string(check_text(runner_, -1));
    return fmt::format("an error was raised with a {} value", luaL_typename(runner_, -1));
}

}  // namespace rubble
