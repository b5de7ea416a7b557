pkg_check_modules(content_libraries REQUIRED IMPORTED_TARGET libsodium libzstd pugixml sndfile spng tomlplusplus
                  vorbisfile zlib)
rubble_module(rubble_content PUBLIC rubble_world
              PRIVATE rubble_protocol nlohmann_json::nlohmann_json PkgConfig::content_libraries)

set(examples ${PROJECT_SOURCE_DIR}/examples)
file(GLOB builtin CONFIGURE_DEPENDS ${examples}/demo/*.t* ${examples}/demo/*.png ${examples}/art/*.tsx
     ${examples}/art/*.png)
add_custom_command(OUTPUT builtin_files.cpp DEPENDS ${builtin} embed_files.cmake VERBATIM
                   COMMAND ${CMAKE_COMMAND} -DROOT=${examples} "-DFILES=${builtin}" -DOUTPUT=builtin_files.cpp
                           -P ${CMAKE_CURRENT_SOURCE_DIR}/embed_files.cmake)
target_sources(rubble_content PRIVATE builtin_files.cpp)
set_source_files_properties(builtin_files.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
