cmake_minimum_required(VERSION 3.25)
project(rubble VERSION 1.0.0 DESCRIPTION "A deterministic 2D physics server for destructible games"
        LANGUAGES C CXX)

option(RUBBLE_BUILD_SERVER "Build rubble-server and rubble-replay" ON)
option(RUBBLE_BUILD_CLIENT "Build rubble-client and librubble_client" ON)
option(RUBBLE_BUILD_TESTS "Build the tests and rubble-bench" ON)
option(RUBBLE_WARNINGS_AS_ERRORS "Treat compiler warnings as errors" OFF)
option(RUBBLE_FUZZ "Build the fuzz targets with libFuzzer (Clang only)" OFF)
option(CMAKE_UNITY_BUILD "Compile several files at once, which halves the build time" ON)
set(RUBBLE_SANITIZE "" CACHE STRING "A list for -fsanitize=, such as address,undefined")
set(RUBBLE_BOX2D_SOURCE "" CACHE PATH "Box2D 2.4.1's source, to build it with strict floating point")

if(NOT CMAKE_BUILD_TYPE)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_VISIBILITY_INLINES_HIDDEN ON)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_UNITY_BUILD_BATCH_SIZE 10 CACHE STRING "")
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)

# A fused multiply-add rounds once where the source rounds twice, so replays would depend on the CPU.
add_compile_options(-ffp-contract=off -fno-math-errno -Wall -Wextra -Wpedantic -Wshadow
                    -Wno-missing-field-initializers)
# GCC takes a source file in a unity batch for a header, and warns of its private types.
add_compile_options($<$<COMPILE_LANG_AND_ID:CXX,GNU>:-Wno-subobject-linkage>)
set(CMAKE_COMPILE_WARNING_AS_ERROR ${RUBBLE_WARNINGS_AS_ERRORS})
if(RUBBLE_SANITIZE)
    add_compile_options(-fsanitize=${RUBBLE_SANITIZE} -fno-sanitize-recover=all -fno-omit-frame-pointer)
    add_link_options(-fsanitize=${RUBBLE_SANITIZE})
endif()
if(RUBBLE_FUZZ)
    add_compile_options(-fsanitize=fuzzer-no-link)
    add_link_options(-fsanitize=fuzzer-no-link)
endif()

include(GNUInstallDirs)
find_package(PkgConfig REQUIRED)
find_package(Threads REQUIRED)
find_package(fmt REQUIRED)
find_package(nlohmann_json REQUIRED)

# Lets `target` include this folder's headers as "common/core/...". Only this folder is made visible, so
# including a module that a target does not link fails to compile.
function(rubble_expose_folder target)
    file(RELATIVE_PATH folder ${PROJECT_SOURCE_DIR} ${CMAKE_CURRENT_SOURCE_DIR})
    set(root ${PROJECT_BINARY_DIR}/include/${target})
    cmake_path(GET folder PARENT_PATH parent)
    file(MAKE_DIRECTORY ${root}/${parent})
    file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR} ${root}/${folder} SYMBOLIC)
    target_include_directories(${target} PUBLIC $<BUILD_INTERFACE:${root}>)
endfunction()

# One static library from every source in this folder. The other arguments go to target_link_libraries.
function(rubble_module target)
    file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
    add_library(${target} STATIC ${sources})
    rubble_expose_folder(${target})
    target_link_libraries(${target} ${ARGN})
    set_property(GLOBAL APPEND PROPERTY RUBBLE_MODULES ${target})
endfunction()

function(rubble_add_folders)
    foreach(folder ${ARGN})
        add_subdirectory(${folder})
    endforeach()
endfunction()

rubble_add_folders(schema common/core common/world common/net common/protocol common/recording)
if(RUBBLE_BUILD_SERVER)
    rubble_add_folders(server/content server/script server/pile server/sim server/replication server/recorder server/room
                       server/tools server/host server/apps)
endif()
if(RUBBLE_BUILD_CLIENT)
    rubble_add_folders(client/core client/scene client/bot client/io client/paint client/render client/library
                       client/apps)
endif()
if(RUBBLE_BUILD_TESTS AND RUBBLE_BUILD_SERVER AND RUBBLE_BUILD_CLIENT)
    enable_testing()
    add_subdirectory(tests)
endif()
add_subdirectory(docker/packages)
