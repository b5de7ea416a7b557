pkg_check_modules(http_client REQUIRED IMPORTED_TARGET cpp-httplib)
rubble_tests(host_tests rubble_host rubble_test_support PkgConfig::http_client nlohmann_json::nlohmann_json)
add_dependencies(host_tests rubble-server rubble-client rubble-replay rubble-token)
