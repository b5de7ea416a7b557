#pragma once

#include "server/script/profile.h"

struct lua_State;
struct lua_Debug;

namespace rubble {

struct Machine;

/// Fills a profile. Lua stops at every instruction for it, and whatever the script's steps have fallen by
/// since the last one is put down to that one's line. So nothing that charges steps needs to know of it.
class Profiler {
public:
    Profiler(const Machine& machine, ScriptProfile& profile) : machine_(machine), profile_(profile) {}

    void begin_tick();
    /// These surround a call into the script, which may be inside another. The first gives what the second
    /// needs.
    ScriptProfile::Line* begin_call();
    void end_call(ScriptProfile::Line* outer);
    /// `price` is about to be charged for instructions, which are counted here one by one instead.
    void note_instruction(lua_State* lua, lua_Debug& frame, int price);

private:
    void charge_line(std::int64_t instructions);

    const Machine& machine_;
    ScriptProfile& profile_;
    /// Null between calls.
    ScriptProfile::Line* line_ = nullptr;
    std::int64_t steps_left_before_ = 0;
};

}  // namespace rubble
