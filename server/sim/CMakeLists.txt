if(RUBBLE_BOX2D_SOURCE)
    # Built here, Box2D gets the project's floating-point flags, which a distribution's build may lack.
    file(GLOB_RECURSE box2d_sources ${RUBBLE_BOX2D_SOURCE}/src/*.cpp)
    if(NOT box2d_sources)
        message(FATAL_ERROR "RUBBLE_BOX2D_SOURCE: ${RUBBLE_BOX2D_SOURCE} does not hold Box2D's src folder")
    endif()
    add_library(rubble_box2d STATIC ${box2d_sources})
    target_include_directories(rubble_box2d SYSTEM PUBLIC ${RUBBLE_BOX2D_SOURCE}/include
                               PRIVATE ${RUBBLE_BOX2D_SOURCE}/src)
    target_compile_options(rubble_box2d PRIVATE -w)
    set_target_properties(rubble_box2d PROPERTIES UNITY_BUILD OFF EXPORT_COMPILE_COMMANDS OFF)
else()
    find_library(BOX2D_LIBRARY box2d REQUIRED)
    add_library(rubble_box2d INTERFACE)
    target_link_libraries(rubble_box2d INTERFACE ${BOX2D_LIBRARY})
endif()

rubble_module(rubble_sim PUBLIC rubble_world PRIVATE rubble_bot rubble_box2d rubble_pile rubble_protocol rubble_script)
# Nothing reads floating-point flags, and saying so lets GCC vectorise comparisons. No result changes.
target_compile_options(rubble_sim PRIVATE -fno-trapping-math)
set_source_files_properties(checkpoint/box2d_state.cpp physics/broad_phase.cpp physics/stepper.cpp
                            PROPERTIES COMPILE_OPTIONS -fno-access-control)
