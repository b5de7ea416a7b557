rubble_tests(packaging_tests rubble_test_support)
target_compile_definitions(packaging_tests PRIVATE RUBBLE_CMAKE="${CMAKE_COMMAND}"
                                                   RUBBLE_CTEST="${CMAKE_CTEST_COMMAND}")
