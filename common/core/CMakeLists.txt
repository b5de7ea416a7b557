rubble_module(rubble_core PUBLIC fmt::fmt PRIVATE PkgConfig::core_libraries)
target_compile_definitions(rubble_core PUBLIC RUBBLE_VERSION="${PROJECT_VERSION}")
