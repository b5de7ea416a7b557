# The WebAssembly module. The script `build` makes the page and the JavaScript package around it.
file(GLOB sources CONFIGURE_DEPENDS module/*.cpp)
if(NOT EMSCRIPTEN)
    # Never built: it lets tools such as clang-tidy find these files.
    add_library(rubble_web OBJECT EXCLUDE_FROM_ALL ${sources})
    target_include_directories(rubble_web PRIVATE ${PROJECT_SOURCE_DIR})
    target_link_libraries(rubble_web PRIVATE rubble_client_io rubble_render)
    return()
endif()

# These folders need sockets, files or a font, so their other files are taken one by one.
file(GLOB borrowed CONFIGURE_DEPENDS ../io/*.cpp ../library/*.cpp ../render/*.cpp)
list(FILTER borrowed EXCLUDE REGEX "/(udp_[a-z]+|keyring|typeface|conversation)\\.cpp$")

set(headers ${PROJECT_SOURCE_DIR}/client/library/rubble_client.h ${CMAKE_CURRENT_SOURCE_DIR}/module/page_calls.h)
set(exports ${CMAKE_CURRENT_BINARY_DIR}/exports.json)
set(imports ${CMAKE_CURRENT_SOURCE_DIR}/module/imports.js)
add_custom_command(OUTPUT ${exports} structs.ts DEPENDS describe_headers.py ${headers}
                   COMMAND python3 ${CMAKE_CURRENT_SOURCE_DIR}/describe_headers.py . ${headers})

configure_file(package/package.json.in package.json @ONLY)

add_executable(rubble ${sources} ${borrowed} ${exports})
target_include_directories(rubble PRIVATE ${PROJECT_SOURCE_DIR})
target_link_libraries(rubble PRIVATE rubble_client_core rubble_recording rubble_paint)
set_target_properties(rubble PROPERTIES LINK_DEPENDS "${exports};${imports}")
target_link_options(rubble PRIVATE --no-entry -Wno-version-check --js-library=${imports} -sEXPORTED_FUNCTIONS=@${exports}
    -sEXPORTED_RUNTIME_METHODS=HEAPU8,UTF8ToString -sINCOMING_MODULE_JS_API=instantiateWasm -sMODULARIZE
    -sEXPORT_ES6 -sENVIRONMENT=web -sFILESYSTEM=0 -sDYNAMIC_EXECUTION=0 -sALLOW_MEMORY_GROWTH -sSTACK_SIZE=1MB)
# Emscripten comes with this variant of libc, and would take minutes to build the other.
target_link_options(rubble PRIVATE -nolibc -lc-debug -ldlmalloc)
# The rest is built to be small, but these take most of a frame.
foreach(target rubble rubble_paint rubble_scene)
    target_compile_options(${target} PRIVATE -O3)
endforeach()
