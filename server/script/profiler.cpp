#include "server/script/profiler.h"

#include <algorithm>
#include <utility>
#include <vector>

#include <fmt/format.h>

#include "common/core/text.h"
#include "server/script/machine.h"

namespace rubble {
namespace {

std::string_view source_named(const ScriptFiles& files, std::string_view chunk_name) {
    for (const auto& [module, source] : files.modules) {
        if (chunk_name_of_module(module) == chunk_name) return source;
    }
    return files.source;
}

std::string quoted_source_line(std::string_view source, int number) {
    constexpr std::size_t longest_quote = 70;
    for (; number > 1; --number) source.remove_prefix(std::min(source.find('\n'), source.size() - 1) + 1);
    return printable(cut_to(trimmed(source.substr(0, source.find('\n'))), longest_quote));
}

struct ProfileRow {
    std::int64_t steps = 0;
    std::string label;
    std::vector<ProfileRow> parts;
};

/// Rows of under 1% are summed up in one.
void append_profile_rows(std::string& text, std::vector<ProfileRow>& rows, std::int64_t total,
                         std::string_view indent) {
    const auto append = [&](std::int64_t steps, std::string_view label) {
        text += fmt::format("{:>12} {:>5.1f}%  {}{}\n", steps,
                            100 * static_cast<double>(steps) / static_cast<double>(total), indent, label);
    };
    std::ranges::stable_sort(rows, std::greater(), &ProfileRow::steps);
    std::int64_t rest = 0;
    int others = 0;
    for (ProfileRow& row : rows) {
        if (100 * row.steps < total && &row != &rows.front()) {
            rest += row.steps;
            ++others;
            continue;
        }
        append(row.steps, row.label);
        append_profile_rows(text, row.parts, total, "    ");
    }
    if (others > 0) append(rest, fmt::format("and {} more", others));
}

}  // namespace

void Profiler::begin_tick() {
    ++profile_.ticks;
    profile_.steps_in_this_tick = 0;
}

ScriptProfile::Line* Profiler::begin_call() {
    charge_line(0);
    return line_;
}

void Profiler::end_call(ScriptProfile::Line* outer) {
    charge_line(0);
    line_ = outer;
}

void Profiler::note_instruction(lua_State* lua, lua_Debug& frame, int price) {
    // What a call costs before its first instruction goes to that instruction's line.
    if (line_ != nullptr) charge_line(0);
    lua_getinfo(lua, "Sl", &frame);
    const std::string_view file = frame.short_src;
    auto found = profile_.lines.find(std::tuple(file, frame.linedefined, frame.currentline));
    if (found == profile_.lines.end()) {
        const std::string_view source = source_named(machine_.files, file);
        ScriptProfile::Line line{
            .text = quoted_source_line(source, frame.currentline),
            .function_text = frame.linedefined != 0 ? quoted_source_line(source, frame.linedefined) : ""};
        const ScriptProfile::Place place{file, frame.linedefined, frame.currentline};
        found = profile_.lines.emplace(place, std::move(line)).first;
    }
    line_ = &found->second;
    charge_line(1);
    steps_left_before_ -= price;
}

void Profiler::charge_line(std::int64_t instructions) {
    const std::int64_t steps =
        instructions + std::exchange(steps_left_before_, machine_.steps_left) - machine_.steps_left;
    if (line_ == nullptr) return;
    line_->steps += steps;
    profile_.steps_in_this_tick += steps;
    profile_.most_steps_in_a_tick = std::max(profile_.most_steps_in_a_tick, profile_.steps_in_this_tick);
}

std::string profile_text(const ScriptProfile& profile) {
    std::vector<ProfileRow> functions;
    std::int64_t total = 0;
    for (const auto& [place, line] : profile.lines) {
        const auto& [file, first_line, number] = place;
        const std::string name = printable(file);
        std::string label = first_line != 0 ? fmt::format("{}:{}  {}", name, first_line, line.function_text)
                                            : name + "  (outside functions)";
        if (functions.empty() || functions.back().label != label) functions.push_back({0, std::move(label)});
        functions.back().steps += line.steps;
        functions.back().parts.push_back({line.steps, fmt::format("{}:{}  {}", name, number, line.text)});
        total += line.steps;
    }
    if (total == 0) return "no rules ran\n";
    std::string text =
        fmt::format("the rules took {} steps: {} a tick on average, and at most {} of the {} allowed\n",
                    total, total / std::max<std::int64_t>(profile.ticks, 1), profile.most_steps_in_a_tick,
                    max_script_steps_per_tick);
    append_profile_rows(text, functions, total, "");
    return text;
}

}  // namespace rubble
