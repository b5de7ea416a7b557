rubble_module(rubble_net PUBLIC rubble_core PRIVATE PkgConfig::sodium)
