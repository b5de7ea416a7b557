rubble_tests(host_tests rubble_host rubble_test_support nlohmann_json::nlohmann_json)
add_dependencies(host_tests rubble-server rubble-client rubble-replay rubble-token)
target_compile_definitions(host_tests PRIVATE RUBBLE_SANITIZE="${RUBBLE_SANITIZE}")
