rubble_module(rubble_net PUBLIC rubble_core PRIVATE PkgConfig::sodium)
if(WIN32)
    target_compile_definitions(rubble_net PUBLIC _WIN32_WINNT=0x0A00 NOMINMAX)
    target_link_libraries(rubble_net PUBLIC ws2_32)
    # Windows' headers define words such as `near`, which must not reach the other files.
    set_source_files_properties(datagram.cpp keys.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
endif()
