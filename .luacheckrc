-- Lints rules against what they can reach. The `rubble` table is read from its type annotations.
local rubble = {state = {read_only = false, other_fields = true}}
for line in io.lines("examples/rubble.lua") do
    local name = line:match("^function rubble%.([%w_]+)")
    if name then rubble[name] = {read_only = not (name:find("^on_") or name:find("^before_"))} end
end

std = "lua54"
read_globals = {rubble = {fields = rubble}}
not_globals = {
    "arg", "collectgarbage", "debug", "dofile", "io", "load", "loadfile", "os", "package", "warn",
    "coroutine.close", "math.randomseed", "string.dump", "string.pack", "string.packsize", "string.unpack",
}
max_line_length = 120
exclude_files = {"build*/"}
files["examples/rubble.lua"] = {globals = {"rubble"}, unused_args = false}
