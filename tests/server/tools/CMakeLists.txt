find_package(pugixml REQUIRED)
rubble_tests(replay_tests rubble_tools rubble_test_support nlohmann_json::nlohmann_json pugixml::pugixml)
add_dependencies(replay_tests rubble-replay rubble-server)
