rubble_tests(end_to_end_tests rubble_client_io rubble_test_support nlohmann_json::nlohmann_json Threads::Threads)
add_dependencies(end_to_end_tests rubble-server rubble-client rubble-replay rubble-token rubble_client)
target_compile_definitions(end_to_end_tests PRIVATE
    RUBBLE_CMAKE="${CMAKE_COMMAND}" RUBBLE_C_COMPILER="${CMAKE_C_COMPILER}" RUBBLE_SANITIZE="${RUBBLE_SANITIZE}"
    RUBBLE_LIBDIR="${CMAKE_INSTALL_LIBDIR}")
