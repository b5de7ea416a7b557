#include "server/tools/batch_verifier.h"

#include <algorithm>
#include <array>
#include <map>
#include <mutex>
#include <ostream>
#include <utility>

#include <nlohmann/json.hpp>

#include "common/core/error.h"
#include "common/core/text.h"
#include "server/tools/parallel.h"
#include "server/tools/state_report.h"
#include "server/tools/verifier.h"

namespace rubble {
namespace {

struct Outcome {
    CheckedFile checked;
    std::string json;
};

/// For each match, the indexes of its files in the order in which they were played.
std::vector<std::vector<std::size_t>> group_by_match(std::span<const std::string> paths) {
    std::vector<std::filesystem::path> first_files(paths.begin(), paths.end());
    std::vector<Tick> first_ticks(paths.size());
    for_each_on_all_cores(paths.size() > 1 ? paths.size() : 0, [&](std::size_t index) {
        try {
            const RecordingFile file(paths[index]);
            first_ticks[index] = file.extent().first_tick;
            if (file.continuation()) first_files[index].replace_filename(file.continuation()->earlier.first);
        } catch (const InputError&) {
            // Verifying it will tell.
        }
    });
    std::map<std::filesystem::path, std::size_t> group_of;
    std::vector<std::vector<std::size_t>> groups;
    for (std::size_t index = 0; index < paths.size(); ++index) {
        const auto [entry, is_new] = group_of.try_emplace(first_files[index], groups.size());
        if (is_new) groups.emplace_back();
        groups[entry->second].push_back(index);
    }
    for (auto& group : groups)
        std::ranges::sort(group, {}, [&](std::size_t index) { return std::pair(first_ticks[index], index); });
    return groups;
}

/// `verdict` is that on the file before, and becomes this one's.
Outcome verify_file(const std::string& path, bool as_json, const ReplayProgress& progress, Verdict& verdict) {
    constexpr std::array results{"matched", "diverged", "other_build", "damaged"};
    const Instant start = Instant::clock::now();
    CheckedFile checked{"unreadable", printable(path)};
    auto json = nlohmann::ordered_json::object();
    try {
        const RecordingFile file(path);
        verdict = verify_recording(file, progress, std::exchange(verdict, {}));
        checked.result = results.at(static_cast<std::size_t>(verdict.answer));
        checked.text = verdict.text;
        if (as_json && verdict.simulation)
            json = state_json(report_of(*verdict.simulation, verdict.simulation->events()));
        if (!verdict.subsystem.empty())
            json["divergence"] = {{"tick", verdict.tick}, {"subsystem", verdict.subsystem}};
        json["cut"] = file.extent().ending == FileEnding::cut;
    } catch (const InputError& error) {
        checked.text = error.what();
    }
    json.update({{"file", path}, {"result", checked.result}, {"message", checked.text}});
    checked.seconds = std::chrono::duration<double>(Instant::clock::now() - start).count();
    return {checked, json.dump(-1, ' ', false, nlohmann::ordered_json::error_handler_t::replace)};
}

void print_outcome(const Outcome& outcome, bool as_json, Console console) {
    const CheckedFile& checked = outcome.checked;
    if (checked.result == "unreadable") {
        console.log << "rubble-replay: " << checked.text << '\n';
    } else {
        (as_json ? console.log : console.results) << checked.name << ": " << checked.text << '\n';
    }
    if (as_json) console.results << outcome.json << '\n';
    console.results.flush();
}

}  // namespace

std::vector<CheckedFile> verify_files(std::span<const std::string> paths, bool as_json, Console console) {
    const auto groups = group_by_match(paths);
    // It guards the console too.
    std::mutex mutex;
    std::map<std::size_t, Outcome> unprinted;
    std::vector<CheckedFile> printed;
    for_each_on_all_cores(groups.size(), [&](std::size_t group) {
        Verdict verdict;
        for (const std::size_t index : groups[group]) {
            const auto show_progress = [&](const std::string& line) {
                const std::lock_guard lock(mutex);
                console.log << printable(paths[index]) << ": " << line << '\n';
            };
            Outcome outcome = verify_file(paths[index], as_json, progress_reports(show_progress), verdict);
            const std::lock_guard lock(mutex);
            unprinted.emplace(index, std::move(outcome));
            while (const auto next = unprinted.extract(printed.size())) {
                print_outcome(next.mapped(), as_json, console);
                printed.push_back(next.mapped().checked);
            }
        }
    });
    return printed;
}

}  // namespace rubble
