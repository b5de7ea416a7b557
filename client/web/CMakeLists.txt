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
file(GLOB borrowed CONFIGURE_DEPENDS ../io/*.cpp ../library/*.cpp)
file(GLOB drawing CONFIGURE_DEPENDS ../render/*.cpp)
list(FILTER borrowed EXCLUDE REGEX "/(udp_[a-z]+|keyring)\\.cpp$")
list(FILTER drawing EXCLUDE REGEX "/(font|shapes)\\.cpp$")
add_library(rubble_drawing STATIC ${drawing})
target_include_directories(rubble_drawing PUBLIC ${PROJECT_SOURCE_DIR})
target_link_libraries(rubble_drawing PUBLIC rubble_present)

set(headers ${PROJECT_SOURCE_DIR}/client/library/rubble_client.h ${CMAKE_CURRENT_SOURCE_DIR}/module/page_calls.h)
set(exports ${CMAKE_CURRENT_BINARY_DIR}/exports.json)
add_custom_command(OUTPUT ${exports} structs.ts DEPENDS describe_headers.py ${headers}
                   COMMAND python3 ${CMAKE_CURRENT_SOURCE_DIR}/describe_headers.py . ${headers})

configure_file(package/package.json.in package.json @ONLY)

add_executable(rubble ${sources} ${borrowed} ${exports})
target_link_libraries(rubble PRIVATE rubble_client_core rubble_recording rubble_drawing)
set_target_properties(rubble PROPERTIES LINK_DEPENDS ${exports})
target_link_options(rubble PRIVATE --no-entry -Wno-version-check -sEXPORTED_FUNCTIONS=@${exports}
    -sEXPORTED_RUNTIME_METHODS=HEAPU8,UTF8ToString -sINCOMING_MODULE_JS_API=instantiateWasm -sMODULARIZE
    -sEXPORT_ES6 -sENVIRONMENT=web -sFILESYSTEM=0 -sDYNAMIC_EXECUTION=0 -sALLOW_MEMORY_GROWTH -sSTACK_SIZE=1MB)
# Emscripten comes with this variant of libc, and would take minutes to build the other.
target_link_options(rubble PRIVATE -nolibc -lc-debug -ldlmalloc)
# The rest is built to be small, but these take most of a frame.
foreach(target rubble_drawing rubble_paint rubble_scene)
    target_compile_options(${target} PRIVATE -O3)
endforeach()
# These take little of one, so they are built to be smaller still.
foreach(target rubble rubble_present rubble_net rubble_recording rubble_client_core)
    target_compile_options(${target} PRIVATE -Oz)
endforeach()
# This leaves out the C++ library's locales.
target_compile_definitions(source_fmt PRIVATE "FMT_STATIC_THOUSANDS_SEPARATOR=','")
