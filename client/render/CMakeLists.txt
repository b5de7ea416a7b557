pkg_check_modules(stb REQUIRED IMPORTED_TARGET stb)
find_file(RUBBLE_FONT DejaVuSans-Bold.ttf PATHS /usr/share/fonts PATH_SUFFIXES truetype/dejavu REQUIRED
          DOC "The TrueType font that is built into rubble-client")

rubble_module(rubble_render PUBLIC rubble_present PRIVATE PkgConfig::stb)
target_compile_definitions(rubble_render PRIVATE RUBBLE_FONT_FILE="${RUBBLE_FONT}")
