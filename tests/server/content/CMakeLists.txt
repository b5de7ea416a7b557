pkg_check_modules(file_writers REQUIRED IMPORTED_TARGET sndfile spng)
rubble_tests(content_tests rubble_content rubble_protocol rubble_sim rubble_test_support
             nlohmann_json::nlohmann_json PkgConfig::file_writers)

include(${PROJECT_SOURCE_DIR}/docker/packages/RubbleReplayTest.cmake)
foreach(part bridge catapult tower)
    rubble_add_replay_test(Siege.${part} ${PROJECT_SOURCE_DIR}/examples/siege/test-${part}.toml)
endforeach()
