pkg_check_modules(pango REQUIRED IMPORTED_TARGET pangocairo)
rubble_module(rubble_render PUBLIC rubble_present PRIVATE PkgConfig::pango)
