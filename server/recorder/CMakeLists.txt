rubble_module(rubble_recorder PUBLIC rubble_sim rubble_recording rubble_content PRIVATE Threads::Threads)
target_compile_definitions(rubble_recorder PRIVATE
    RUBBLE_TOOLCHAIN="${CMAKE_CXX_COMPILER_ID} ${CMAKE_CXX_COMPILER_VERSION} ${CMAKE_SYSTEM_PROCESSOR}")
