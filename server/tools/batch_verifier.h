#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "server/tools/subcommands.h"

namespace rubble {

struct CheckedFile {
    /// As `verify --json` gives it: matched, diverged, other_build, damaged or unreadable.
    std::string_view result;
    /// Both printable.
    std::string name;
    std::string text;
    double seconds = 0;
};

/// One test suite, with a test case for each file. An unreadable file is an error, and any other that did not
/// match is a failure.
std::string junit_xml(std::span<const CheckedFile> files);

/// Verifies recordings on every core, and prints the outcomes in the order given.
std::vector<CheckedFile> verify_files(std::span<const std::string> paths, bool as_json, Console console);

}  // namespace rubble
