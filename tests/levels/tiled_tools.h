#pragma once

#include <gtest/gtest.h>

#include "tests/support/process.h"

namespace rubble {

inline constexpr const char* replay_program = RUBBLE_BIN_DIR "/rubble-replay";
inline constexpr const char* client_program = RUBBLE_BIN_DIR "/rubble-client";

/// Other people's maps and scenarios, which are kept beside the checkout for their licences' sake.
inline const std::string outside_files = RUBBLE_SOURCE_DIR "/../shared/";

/// Runs a program that must succeed and returns its output. Tiled's programs need no display this way.
inline std::string output_of(const std::vector<std::string>& arguments) {
    const Finished finished = run_program(arguments, {"QT_QPA_PLATFORM=offscreen"});
    if (finished.status != 0) throw std::runtime_error(arguments[0] + " failed: " + finished.log);
    return finished.output;
}

class WithOutsideFiles : public testing::Test {
protected:
    void SetUp() override {
        if (!std::filesystem::exists(outside_files + "tiled"))
            GTEST_SKIP() << "there is no " << outside_files;
    }
};

}  // namespace rubble
