pkg_check_modules(sodium REQUIRED IMPORTED_TARGET libsodium)
rubble_module(rubble_net PUBLIC rubble_core PRIVATE PkgConfig::sodium)
