find_library(CHIPMUNK_LIBRARY chipmunk REQUIRED)
file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(rubble-bench ${sources})
rubble_expose_folder(rubble-bench)
get_property(modules GLOBAL PROPERTY RUBBLE_MODULES)
target_link_libraries(rubble-bench PRIVATE ${modules} rubble_test_support rubble_box2d ${CHIPMUNK_LIBRARY} GTest::gmock)
# For the browser that the tests drive.
target_include_directories(rubble-bench PRIVATE ${PROJECT_SOURCE_DIR})
target_compile_definitions(rubble-bench PRIVATE RUBBLE_SOURCE_DIR="${PROJECT_SOURCE_DIR}"
                                                RUBBLE_BIN_DIR="${PROJECT_BINARY_DIR}/bin")
set_source_files_properties(main.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON COMPILE_OPTIONS -O0)
if(RUBBLE_SANITIZE)
    set_target_properties(rubble-bench PROPERTIES EXCLUDE_FROM_ALL ON)
endif()
