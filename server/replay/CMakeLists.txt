find_package(pugixml REQUIRED)
rubble_module(rubble_replay PUBLIC rubble_sim rubble_recording rubble_content
              PRIVATE rubble_protocol nlohmann_json::nlohmann_json pugixml::pugixml Threads::Threads)
target_compile_definitions(rubble_replay PRIVATE
    RUBBLE_TOOLCHAIN="${CMAKE_CXX_COMPILER_ID} ${CMAKE_CXX_COMPILER_VERSION} ${CMAKE_SYSTEM_PROCESSOR}")
