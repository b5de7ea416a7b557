rubble_tests(library_tests Rubble::client rubble_test_support)
add_dependencies(library_tests rubble-replay)
