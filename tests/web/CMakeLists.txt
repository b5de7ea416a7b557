rubble_tests(web_tests rubble_host rubble_test_support nlohmann_json::nlohmann_json)
# For the browser and the server that the host's tests drive.
target_include_directories(web_tests PRIVATE ${PROJECT_SOURCE_DIR})
add_dependencies(web_tests rubble-server rubble-client rubble-replay)
