find_package(spdlog REQUIRED)
pkg_check_modules(host_libraries REQUIRED IMPORTED_TARGET cpp-httplib prometheus-cpp-core)
rubble_module(rubble_host PUBLIC rubble_room
              PRIVATE rubble_tools PkgConfig::host_libraries spdlog::spdlog nlohmann_json::nlohmann_json Threads::Threads)

# The status page is built in, so that the program needs no files beside it.
file(READ http/status_page.html RUBBLE_STATUS_PAGE)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS http/status_page.html)
file(CONFIGURE OUTPUT generated/status_page.inc CONTENT "R\"html(@RUBBLE_STATUS_PAGE@)html\"\n" @ONLY)
target_include_directories(rubble_host PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/generated)
