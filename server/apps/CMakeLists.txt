find_package(CLI11 REQUIRED)

# rubble-NAME from NAME_main.cpp. The other arguments are the libraries that it links.
function(rubble_server_program name)
    add_executable(rubble-${name} ${name}_main.cpp)
    target_link_libraries(rubble-${name} PRIVATE ${ARGN} CLI11::CLI11)
    install(TARGETS rubble-${name} COMPONENT server)
endfunction()

rubble_server_program(server rubble_host nlohmann_json::nlohmann_json)
rubble_server_program(token rubble_net)
rubble_server_program(replay rubble_tools)
add_executable(Rubble::replay ALIAS rubble-replay)
