rubble_module(rubble_test_support PUBLIC rubble_net rubble_world)
target_compile_definitions(rubble_test_support PRIVATE RUBBLE_SOURCE_DIR="${PROJECT_SOURCE_DIR}"
                                                       RUBBLE_BIN_DIR="${PROJECT_BINARY_DIR}/bin")
