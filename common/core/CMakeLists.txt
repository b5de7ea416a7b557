pkg_check_modules(core_libraries REQUIRED IMPORTED_TARGET libxxhash libzstd spng)
rubble_module(rubble_core PUBLIC fmt::fmt PRIVATE PkgConfig::core_libraries)
target_compile_definitions(rubble_core PUBLIC RUBBLE_VERSION="${PROJECT_VERSION}")
