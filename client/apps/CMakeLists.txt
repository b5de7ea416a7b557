find_package(CLI11 REQUIRED)
find_package(glfw3 REQUIRED)
set(OpenGL_GL_PREFERENCE LEGACY)
find_package(OpenGL REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(rubble-client ${sources})
rubble_expose_folder(rubble-client)
target_link_libraries(rubble-client PRIVATE rubble_client_io rubble_render rubble_sound rubble_bot CLI11::CLI11
                                            glfw OpenGL::GL)
# CLI11 takes longer to compile than all the rest, and parsing a command line needs no speed.
set_source_files_properties(options.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON COMPILE_OPTIONS -O0)
install(TARGETS rubble-client COMPONENT client)
