#include "server/script/sandbox.h"

#include <algorithm>
#include <array>
#include <clocale>
#include <cmath>
#include <utility>

#include "common/core/error.h"
#include "common/core/hash.h"
#include "common/core/text.h"
#include "server/script/api_table.h"
#include "server/script/library.h"
#include "server/script/machine.h"
#include "server/script/variables.h"

namespace rubble {
namespace {

/// The main thread runs nothing. Its stack keeps what the sandbox needs, and then each hook's name. The slots
/// up to the API's table are the roots of the script's variables.
enum StackSlot : std::uint8_t {
    runner_slot = 1,
    inner_runner_slot,
    globals_slot,
    string_metatable_slot,
    modules_slot,
    kept_functions_slot,
    api_slot,
    main_chunk_slot,
    state_name_slot,
    first_hook_slot,
};

/// A step makes at most some tens of bytes, so this bounds how far a script can overshoot its memory.
constexpr std::int64_t steps_between_measurings = 250'000;
constexpr std::int64_t ticks_between_measurings_when_full = 60;
constexpr std::size_t checked_state_entries_per_tick = 100;
/// Raising an error unwinds the C++ stack, which is slow.
constexpr std::int64_t steps_per_error = 200;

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

int do_script_work(lua_State* lua) {
    const auto& work = **static_cast<const std::function<void(lua_State*)>**>(lua_touserdata(lua, 1));
    lua_pop(lua, 1);
    work(lua);
    // Some work is charged without a check, and the next call must not be the one to fail for it.
    spend(lua, 0);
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

Sandbox::Sandbox(const ScriptFiles& files, ScriptApi api, Random& random)
    : api_(std::move(api)),
      machine_(std::make_unique<Machine>(files, random)),
      lua_(new_bounded_state(*machine_), lua_close),
      runner_(lua_newthread(lua_.get())),
      inner_runner_(lua_newthread(lua_.get())),
      fingerprint_(fingerprint()) {
    run_unmetered("", [&](lua_State* lua) {
        const int kept = first_hook_slot - globals_slot + static_cast<int>(api_.hooks.size());
        luaL_checkstack(lua, kept + LUA_MINSTACK, nullptr);
        if (lua_checkstack(lua_.get(), kept + LUA_MINSTACK) == 0) raise_error(lua, machine_->memory_fault);
        open_confined_library(lua);
        lua_pushglobaltable(lua);
        lua_pushliteral(lua, "");
        lua_getmetatable(lua, -1);
        lua_remove(lua, -2);
        install_require(lua);
        luaL_getsubtable(lua, LUA_REGISTRYINDEX, kept_functions_key);
        install_api(lua, api_);
        lua_xmove(lua, lua_.get(), main_chunk_slot - globals_slot);
        keep_built_in_functions(lua, roots());
        compile_file(lua, 0);
        push_text(lua, state_field);
        for (const std::string_view hook : api_.hooks) push_text(lua, hook);
        lua_xmove(lua, lua_.get(), lua_gettop(lua));
    });
    begin_tick();
}

Sandbox::~Sandbox() = default;

void Sandbox::allow_steps(std::int64_t steps) {
    machine_->steps_left = machine_->steps_allowed = steps;
}

void Sandbox::begin_tick() {
    allow_steps(max_script_steps_per_tick);
    machine_->allocated_bytes_in_tick = 0;
    has_overrun_ = false;
    if (machine_->profiler) machine_->profiler->begin_tick();
    if (machine_->is_full)
        steps_since_measuring_ += steps_between_measurings / ticks_between_measurings_when_full;
}

std::int64_t Sandbox::steps_left() const {
    return machine_->steps_left;
}

bool Sandbox::is_full() const {
    return machine_->is_full;
}

void Sandbox::run_main_chunk() {
    run([&](lua_State* lua) {
        lua_pushvalue(lua_.get(), main_chunk_slot);
        lua_xmove(lua_.get(), lua, 1);
        lua_call(lua, 0, 0);
    });
}

void Sandbox::call(std::size_t hook, const ScriptList& arguments) {
    if (defines(hook)) run([&](lua_State* lua) { push_and_call(lua, hook, arguments, 0); });
}

void Sandbox::call_kept(std::int64_t key, bool is_last) {
    run([&](lua_State* lua) {
        lua_rawgeti(lua_.get(), kept_functions_slot, key);
        lua_xmove(lua_.get(), lua, 1);
        if (is_last) {
            lua_pushnil(lua_.get());
            lua_rawseti(lua_.get(), kept_functions_slot, key);
        }
        lua_call(lua, 0, 0);
    });
}

ScriptValue Sandbox::ask(std::size_t hook, const ScriptList& arguments) {
    ScriptValue answer;
    if (!defines(hook)) return answer;
    run([&](lua_State* lua) {
        push_and_call(lua, hook, arguments, 1);
        answer = answer_on_top(lua, api_.table, api_.hooks[hook]);
    });
    return answer;
}

void Sandbox::spend(std::int64_t steps) {
    machine_->steps_left -= std::clamp<std::int64_t>(machine_->steps_left, 0, steps);
}

bool Sandbox::defines(std::size_t hook) const {
    const bool defined = push_api_field(first_hook_slot + static_cast<int>(hook)) != LUA_TNIL;
    lua_pop(lua_.get(), 1);
    return defined;
}

void Sandbox::profile_into(ScriptProfile& profile) {
    machine_->profiler.emplace(*machine_, profile);
}

int Sandbox::push_api_field(int name_slot) const {
    lua_pushvalue(lua_.get(), name_slot);
    return lua_rawget(lua_.get(), api_slot);
}

void Sandbox::push_and_call(lua_State* lua, std::size_t hook, const ScriptList& arguments, int results) {
    push_api_field(first_hook_slot + static_cast<int>(hook));
    lua_xmove(lua_.get(), lua, 1);
    {
        const Unmetered unmetered(*machine_);
        for (const ScriptValue& argument : arguments) push_value(lua, argument);
    }
    lua_call(lua, static_cast<int>(arguments.size()), results);
}

void Sandbox::run(const Work& work) {
    const RunningScript running(*machine_);
    const bool is_inner = std::exchange(is_running_, true);
    lua_State* runner = is_inner ? inner_runner_ : runner_;
    const std::int64_t steps_before = machine_->steps_left;
    if (!is_inner) machine_->instruction_checks = 0;
    restart_instruction_count(runner);
    ScriptProfile::Line* const outer_line = machine_->profiler ? machine_->profiler->begin_call() : nullptr;
    const Work* pointer = &work;
    lua_pushcfunction(runner, do_script_work);
    lua_pushlightuserdata(runner, static_cast<void*>(&pointer));
    int results = 0;
    const int status = lua_resume(runner, nullptr, 1, &results);

    std::optional<ScriptError> error;
    if (status != LUA_OK) {
        error = error_of(runner, status);
        // It closes the call's variables, which may run more of the script.
        lua_resetthread(runner);
        lua_settop(runner, 0);
        machine_->steps_left -= steps_per_error;
    }
    if (machine_->profiler) machine_->profiler->end_call(outer_line);
    is_running_ = is_inner;
    if (!is_inner) {
        steps_since_measuring_ +=
            steps_between_checks + steps_before - std::max<std::int64_t>(machine_->steps_left, 0);
        has_run_since_state_check_ = true;
        machine_->steps_fault.clear();
        if (machine_->steps_left < 0) {
            machine_->steps_left =
                std::exchange(has_overrun_, true) ? script_steps_after_overruns : max_script_steps_per_tick;
            if (error) error = ScriptError(error->what(), error->traceback(), true);
        }
        check_memory();
    }
    if (error) throw ScriptError(*error);
}

/// For the host's own work, which fails with an InputError.
void Sandbox::run_unmetered(std::string_view failure, const Work& work) {
    std::optional<std::string> cause;
    try {
        run([&](lua_State* lua) {
            const Unmetered unmetered(*machine_);
            try {
                work(lua);
            } catch (const InputError& error) {
                cause = error.what();
            }
        });
    } catch (const ScriptError& error) {
        cause = error.what();
    }
    if (cause) throw InputError("{}{}", failure, printable(*cause));
    steps_since_measuring_ = 0;
}

ScriptError Sandbox::error_of(lua_State* runner, int status) const {
    std::string text;
    if (!machine_->steps_fault.empty()) {
        text = machine_->steps_fault;
    } else if (status == LUA_ERRMEM && !machine_->memory_fault.empty()) {
        text = machine_->memory_fault;
    } else if (lua_type(runner, -1) == LUA_TSTRING) {
        text = check_text(runner, -1);
    } else {
        text = fmt::format("an error was raised with a {} value", luaL_typename(runner, -1));
    }
    machine_->memory_fault.clear();
    if (!names_a_file(text)) {
        const std::string line = line_prefix(runner);
        text.insert(0, line.empty() ? chunk_name_for(machine_->files.name) + ": " : line);
    }
    return {text, traceback_of(runner), !machine_->steps_fault.empty()};
}

bool Sandbox::names_a_file(std::string_view error) const {
    if (error.starts_with(chunk_name_for(machine_->files.name) + ":")) return true;
    return std::ranges::any_of(machine_->files.modules, [&](const auto& module) {
        return error.starts_with(chunk_name_of_module(module.first) + ":");
    });
}

void Sandbox::check_memory() {
    if (steps_since_measuring_ < steps_between_measurings) return;
    steps_since_measuring_ = 0;
    // The measure is never more than what Lua holds, so most scripts need no walk through their variables.
    machine_->is_full = machine_->used_bytes > max_script_memory_bytes &&
                        measure_variables(*machine_, roots()) > max_script_memory_bytes;
}

std::vector<lua_internals::Value> Sandbox::roots() const {
    std::vector<lua_internals::Value> all;
    for (int slot = runner_slot; slot <= api_slot; ++slot) {
        lua_pushvalue(lua_.get(), slot);
        all.push_back(lua_internals::top_value(lua_.get()));
        lua_pop(lua_.get(), 1);
    }
    return all;
}

lua_internals::Value Sandbox::state() const {
    push_api_field(state_name_slot);
    const lua_internals::Value value = lua_internals::top_value(lua_.get());
    lua_pop(lua_.get(), 1);
    return value;
}

/// Of all that gives the numbers in saved variables their meaning.
std::uint32_t Sandbox::fingerprint() const {
    Hasher hasher;
    hasher.add(LUA_VERSION_RELEASE_NUM, machine_->files.source);
    for (const auto& [name, source] : machine_->files.modules) hasher.add(name, source);
    for (const ScriptFunction& function : api_.functions) hasher.add(function.name);
    return static_cast<std::uint32_t>(hasher.value());
}

std::optional<std::string> Sandbox::check_state() {
    if (ticks_until_state_check_ > 0) {
        --ticks_until_state_check_;
        return std::nullopt;
    }
    if (!std::exchange(has_run_since_state_check_, false)) return std::nullopt;
    std::string fault = " is not a table";
    if (const lua_internals::Value table = state(); table.tag == lua_internals::Tag::table) {
        PlainData data = save_plain_data(*machine_, table);
        ticks_until_state_check_ = data.entries / checked_state_entries_per_tick;
        fault = std::move(data.fault);
    }
    if (std::exchange(state_fault_, fault) == fault || fault.empty()) return std::nullopt;
    return fmt::format("{}: {}.{}{}; only numbers, strings, booleans and tables of them are kept",
                       chunk_name_for(machine_->files.name), api_.table, state_field, fault);
}

Bytes Sandbox::save_state() const {
    const lua_internals::Value table = state();
    if (table.tag != lua_internals::Tag::table) return {};
    PlainData data = save_plain_data(*machine_, table);
    return data.entries > 0 ? std::move(data.bytes) : Bytes();
}

void Sandbox::restore_state(ByteView bytes) {
    if (bytes.empty()) return;
    run_unmetered(fmt::format("the saved {}.{} cannot be read: ", api_.table, state_field),
                  [&](lua_State* lua) {
                      push_api_field(state_name_slot);
                      lua_xmove(lua_.get(), lua, 1);
                      restore_plain_data(lua, bytes);
                  });
}

bool Sandbox::can_save_variables() const {
    return !machine_->has_yielded || save_variables().has_value();
}

std::optional<Bytes> Sandbox::save_variables(Bytes* lasting) const {
    Bytes out;
    for (const std::uint64_t number : std::initializer_list<std::uint64_t>{
             fingerprint_, machine_->is_full, static_cast<std::uint64_t>(steps_since_measuring_),
             has_run_since_state_check_, ticks_until_state_check_, state_fault_.size()})
        put_varint(out, number);
    out.insert(out.end(), state_fault_.begin(), state_fault_.end());
    PlainData plain;
    const bool is_whole = rubble::save_variables(*machine_, roots(), state(), out, plain);
    if (lasting != nullptr) *lasting = plain.entries > 0 ? std::move(plain.bytes) : Bytes();
    if (!is_whole) return std::nullopt;
    return out;
}

void Sandbox::restore_variables(ByteView bytes) {
    VarintReader in(bytes);
    std::array<std::uint64_t, 4> numbers{};
    run_unmetered("the saved variables of the rules cannot be read: ", [&](lua_State* lua) {
        if (in.next() != fingerprint_) throw InputError("they are of other rules, or of another build");
        for (std::uint64_t& number : numbers) number = in.next();
        state_fault_ = text_of(in.take(in.next()));
        machine_->is_restoring = true;
        rubble::restore_variables(lua, roots(), in);
        machine_->is_restoring = false;
        if (!in.done()) throw InputError("there are bytes after their end");
    });
    const auto [was_full, steps, has_run, ticks] = numbers;
    machine_->is_full = was_full != 0;
    steps_since_measuring_ = static_cast<std::int64_t>(steps);
    has_run_since_state_check_ = has_run != 0;
    ticks_until_state_check_ = ticks;
}

}  // namespace rubble
