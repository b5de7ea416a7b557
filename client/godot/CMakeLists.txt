set(library ${PROJECT_SOURCE_DIR}/client/library)
add_custom_command(OUTPUT bindings.cpp enums.gd
                   DEPENDS make_bindings.py ${library}/c_header.py ${library}/rubble_client.h
                   COMMAND ${CMAKE_COMMAND} -E env PYTHONPATH=${library}
                           python3 -B ${CMAKE_CURRENT_SOURCE_DIR}/make_bindings.py . ${library}/rubble_client.h)
add_custom_target(rubble_godot_bindings DEPENDS bindings.cpp)

# All but engine.cpp compiles without Godot, so every build checks that the library's header can be bound.
add_library(rubble_godot_methods OBJECT bindings.cpp extension/meshes.cpp extension/methods.cpp)
add_dependencies(rubble_godot_methods rubble_godot_bindings)
target_include_directories(rubble_godot_methods PRIVATE extension)
target_link_libraries(rubble_godot_methods PUBLIC rubble_client)
if(NOT RUBBLE_GODOT)
    return()
endif()

set(interface ${CMAKE_CURRENT_BINARY_DIR}/gdextension_interface.h)
add_custom_command(OUTPUT ${interface} DEPENDS ${RUBBLE_GODOT}
                   COMMAND ${RUBBLE_GODOT} --headless --quiet --dump-gdextension-interface)
add_library(rubble_godot MODULE extension/engine.cpp ${interface})
target_include_directories(rubble_godot SYSTEM PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
target_link_libraries(rubble_godot PRIVATE rubble_godot_methods)
set_target_properties(rubble_godot PROPERTIES INSTALL_RPATH $ORIGIN)

# `cmake --install BUILD --component godot --prefix PROJECT` adds the addon to a Godot project.
set(addon DESTINATION addons/rubble COMPONENT godot EXCLUDE_FROM_ALL)
set(binaries DESTINATION addons/rubble/bin COMPONENT godot EXCLUDE_FROM_ALL)
install(DIRECTORY addon/ ${addon})
install(FILES ${PROJECT_SOURCE_DIR}/LICENSE ${CMAKE_CURRENT_BINARY_DIR}/enums.gd ${addon})
install(TARGETS rubble_godot LIBRARY ${binaries})
if(WIN32)
    set_target_properties(rubble_godot PROPERTIES PREFIX "")
    install(FILES $<TARGET_FILE:rubble_client> ${binaries})
else()
    install(FILES $<TARGET_FILE:rubble_client> RENAME $<TARGET_SONAME_FILE_NAME:rubble_client> ${binaries})
endif()
