pkg_check_modules(openal REQUIRED IMPORTED_TARGET openal)
rubble_module(rubble_sound PUBLIC rubble_world PkgConfig::openal)
