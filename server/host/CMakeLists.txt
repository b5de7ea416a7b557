find_package(spdlog REQUIRED)
find_package(Boost 1.81 CONFIG REQUIRED)
pkg_check_modules(host_libraries REQUIRED IMPORTED_TARGET prometheus-cpp-core libcurl>=7.87 zlib)
rubble_module(rubble_host PUBLIC rubble_room Boost::headers
              PRIVATE rubble_tools PkgConfig::host_libraries spdlog::spdlog nlohmann_json::nlohmann_json
                      Threads::Threads)

# Beast is slow to compile, so only these include it, and a change elsewhere does not rebuild them.
set_source_files_properties(web/http_server.cpp web/websocket_server.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)

# The status page is built in, so that the program needs no files beside it.
file(READ http/status_page.js RUBBLE_STATUS_SCRIPT)
file(READ http/status_page.html RUBBLE_STATUS_PAGE)
string(REPLACE "<script></script>" "<script type=\"module\">\n${RUBBLE_STATUS_SCRIPT}</script>" RUBBLE_STATUS_PAGE
               "${RUBBLE_STATUS_PAGE}")
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS http/status_page.html http/status_page.js)
file(CONFIGURE OUTPUT generated/status_page.inc CONTENT "R\"html(@RUBBLE_STATUS_PAGE@)html\"\n" @ONLY)
target_include_directories(rubble_host PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/generated)
