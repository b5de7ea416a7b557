rubble_tests(library_tests Rubble::client rubble_client_io rubble_test_support)
add_dependencies(library_tests rubble-replay rubble-server)
