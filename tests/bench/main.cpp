#include <algorithm>
#include <cstdio>

#include <CLI/CLI.hpp>
#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include "tests/bench/measure.h"

namespace rubble {
namespace {

bool is_met(const Result& result) {
    return result.value >= result.at_least.value_or(result.value) &&
           result.value <= result.at_most.value_or(result.value);
}

void print_result(const Result& result) {
    std::string aim;
    if (result.at_least) aim = fmt::format("at least {:g}", *result.at_least);
    if (result.at_most) aim = fmt::format("at most {:g}", *result.at_most);
    if (!aim.empty()) aim += is_met(result) ? ": met" : ": MISSED";
    fmt::print("  {:<66} {:>10.4g} {:<10} {}\n", result.name, result.value, result.unit, aim);
}

nlohmann::ordered_json result_json(const std::string& measure, const Result& result) {
    nlohmann::ordered_json json{
        {"measure", measure}, {"name", result.name}, {"value", result.value}, {"unit", result.unit}};
    if (result.at_least) json["at_least"] = *result.at_least;
    if (result.at_most) json["at_most"] = *result.at_most;
    if (result.at_least || result.at_most) json["met"] = is_met(result);
    return json;
}

int run_benchmarks(int argc, char** argv) {
    std::vector<std::string> names;
    for (const Measure* measure : Measure::all()) names.push_back(measure->name);
    std::vector<std::string> chosen;
    bool as_json = false;
    bool strict = false;
    CLI::App app("Measures Rubble beside its baselines, in one run.");
    app.add_option("measure", chosen, "Run only these")->check(CLI::IsMember(names));
    app.add_flag("--json", as_json, "Print the results as JSON");
    app.add_flag("--strict", strict, "Exit with 1 if an aim is missed");
    try {
        app.parse(argc, argv);
    } catch (const CLI::ParseError& error) {
        return app.exit(error) == 0 ? 0 : 2;
    }

    bool all_met = true;
    auto results = nlohmann::ordered_json::array();
    for (const Measure* measure : Measure::all()) {
        if (!chosen.empty() && std::find(chosen.begin(), chosen.end(), measure->name) == chosen.end())
            continue;
        fmt::print(as_json ? stderr : stdout, "{}\n", measure->name);
        std::fflush(stdout);
        for (const Result& result : measure->run()) {
            results.push_back(result_json(measure->name, result));
            all_met = all_met && is_met(result);
            if (!as_json) print_result(result);
        }
    }
    if (as_json) fmt::print("{}\n", nlohmann::ordered_json{{"results", results}}.dump(1));
    return strict && !all_met ? 1 : 0;
}

}  // namespace
}  // namespace rubble

int main(int argc, char** argv) {
    try {
        return rubble::run_benchmarks(argc, argv);
    } catch (const std::exception& error) {
        std::fprintf(stderr, "rubble-bench: %s\n", error.what());
        return 1;
    }
}
