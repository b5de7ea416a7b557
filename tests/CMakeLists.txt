find_package(GTest REQUIRED)
include(GoogleTest)

# One test program from every source in this folder. The other arguments are the libraries that it tests.
function(rubble_tests target)
    file(GLOB sources CONFIGURE_DEPENDS *.cpp)
    add_executable(${target} ${sources})
    rubble_expose_folder(${target})
    target_link_libraries(${target} PRIVATE ${ARGN} GTest::gmock GTest::gtest_main)
    target_compile_definitions(${target} PRIVATE RUBBLE_SOURCE_DIR="${PROJECT_SOURCE_DIR}"
                                                 RUBBLE_BIN_DIR="${PROJECT_BINARY_DIR}/bin")
    # Tests are not timed, so their own code is not worth the time that optimising it takes.
    target_compile_options(${target} PRIVATE -O0)
    set_target_properties(${target} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/test-bin)
    gtest_discover_tests(${target} DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60
                         PROPERTIES LABELS ${target} TIMEOUT 600)
endfunction()

file(GLOB suites CONFIGURE_DEPENDS */CMakeLists.txt */*/CMakeLists.txt)
foreach(suite ${suites})
    cmake_path(GET suite PARENT_PATH folder)
    add_subdirectory(${folder})
endforeach()
