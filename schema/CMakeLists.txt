# flatc runs on the machine that builds, so it is looked up as a program and not as the target's package.
find_program(RUBBLE_FLATC flatc REQUIRED NO_CMAKE_FIND_ROOT_PATH)
find_path(RUBBLE_FLATBUFFERS_INCLUDE flatbuffers/flatbuffers.h REQUIRED CMAKE_FIND_ROOT_PATH_BOTH)

set(root ${PROJECT_BINARY_DIR}/generated)
file(GLOB schemas CONFIGURE_DEPENDS *.fbs)
foreach(schema ${schemas})
    cmake_path(GET schema STEM name)
    set(header ${root}/schema/${name}_generated.h)
    add_custom_command(OUTPUT ${header} DEPENDS ${schemas}
                       COMMAND ${RUBBLE_FLATC} --cpp --scoped-enums -o ${root}/schema ${schema})
    list(APPEND headers ${header})
endforeach()

# Its users include "schema/NAME_generated.h".
add_library(rubble_schema INTERFACE ${headers})
target_include_directories(rubble_schema SYSTEM INTERFACE ${root} ${RUBBLE_FLATBUFFERS_INCLUDE})
