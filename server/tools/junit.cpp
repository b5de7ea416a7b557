#include "server/tools/junit.h"

#include <algorithm>
#include <sstream>

#include <fmt/core.h>
#include <pugixml.hpp>

namespace rubble {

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
