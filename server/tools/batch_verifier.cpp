#include "server/tools/batch_verifier.h"

#include <algorithm>
#include <array>
#include <map>
#include <mutex>
#include <ostream>
#include <sstream>
#include <utility>

#include <nlohmann/json.hpp>
#include <pugixml.hpp>

#include "common/core/error.h"
#include "common/core/text.h"
#include "server/tools/parallel.h"
#include "server/tools/scenario_runner.h"
#include "server/tools/verifier.h"

namespace rubble {
namespace {

struct Outcome {
    CheckedFile checked;
    std::string json;
};

Outcome verify_file(const std::string& path, bool as_json, const ReplayProgress& progress) {
    constexpr std::array results{"matched", "diverged", "other_build", "damaged"};
    const Instant start = Instant::clock::now();
    CheckedFile checked{"unreadable", printable(path)};
    auto json = nlohmann::ordered_json::object();
    try {
        const RecordingFile file(path);
        const Verdict verdict = verify_recording(file, progress);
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
    // It guards the console too.
    std::mutex mutex;
    std::map<std::size_t, Outcome> unprinted;
    std::vector<CheckedFile> printed;
    for_each_on_all_cores(paths.size(), [&](std::size_t index) {
        const auto show_progress = [&](const std::string& line) {
            const std::lock_guard lock(mutex);
            console.log << printable(paths[index]) << ": " << line << '\n';
        };
        Outcome outcome = verify_file(paths[index], as_json, progress_reports(show_progress));
        const std::lock_guard lock(mutex);
        unprinted.emplace(index, std::move(outcome));
        while (const auto next = unprinted.extract(printed.size())) {
            print_outcome(next.mapped(), as_json, console);
            printed.push_back(next.mapped().checked);
        }
    });
    return printed;
}

std::string junit_xml(std::span<const CheckedFile> files) {
    const auto errors = std::ranges::count(files, "unreadable", &CheckedFile::result);
    const auto passes = std::ranges::count(files, "matched", &CheckedFile::result);
    pugi::xml_document document;
    pugi::xml_node suite = document.append_child("testsuites").append_child("testsuite");
    suite.append_attribute("name") = "rubble-replay verify";
    suite.append_attribute("tests") = files.size();
    suite.append_attribute("failures") = std::ssize(files) - passes - errors;
    suite.append_attribute("errors") = errors;
    for (const CheckedFile& file : files) {
        pugi::xml_node test = suite.append_child("testcase");
        test.append_attribute("classname") = "recordings";
        test.append_attribute("name") = file.name.c_str();
        test.append_attribute("time") = fmt::format("{:.3f}", file.seconds).c_str();
        if (file.result == "matched") {
            test.append_child("system-out").text() = file.text.c_str();
            continue;
        }
        pugi::xml_node problem = test.append_child(file.result == "unreadable" ? "error" : "failure");
        problem.append_attribute("type") = std::string(file.result).c_str();
        problem.append_attribute("message") = file.text.c_str();
    }
    std::ostringstream xml;
    document.save(xml, "  ");
    return xml.str();
}

}  // namespace rubble
