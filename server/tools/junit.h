#pragma once

#include <span>
#include <string>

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

}  // namespace rubble
