# A build without sockets, files and threads, such as for WebAssembly, leaves out system/.
file(GLOB sources CONFIGURE_DEPENDS *.cpp system/*.cpp)
add_library(rubble_client SHARED ${sources})
add_library(Rubble::client ALIAS rubble_client)
rubble_expose_folder(rubble_client)
target_include_directories(rubble_client PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}>)
target_link_libraries(rubble_client PRIVATE rubble_client_io rubble_paint Threads::Threads)
target_compile_definitions(rubble_client PRIVATE RUBBLE_BUILDING_LIBRARY)
set_target_properties(rubble_client PROPERTIES EXPORT_NAME client VERSION ${PROJECT_VERSION} SOVERSION 1)
if(WIN32)
    set_target_properties(rubble_client PROPERTIES PREFIX "")
    set_source_files_properties(system/stay_loaded.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
    # Other compilers make their import library from the .def file.
    set(definitions ${CMAKE_CURRENT_BINARY_DIR}/rubble_client.def)
    target_link_options(rubble_client PRIVATE LINKER:--output-def,${definitions})
    install(FILES ${definitions} TYPE LIB COMPONENT client)
else()
    # Hidden visibility alone would still export the standard library's templates.
    set(exports ${CMAKE_CURRENT_SOURCE_DIR}/exports.map)
    target_link_options(rubble_client PRIVATE LINKER:--version-script=${exports})
    set_target_properties(rubble_client PROPERTIES LINK_DEPENDS ${exports})
    # A name's lookup may outlast its client, so the code has to stay loaded.
    target_link_options(rubble_client PRIVATE LINKER:-z,nodelete)
endif()

# Relative paths keep the file right under any --prefix.
file(RELATIVE_PATH include_from_pkgconfig ${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig ${CMAKE_INSTALL_FULL_INCLUDEDIR})
configure_file(rubble-client.pc.in rubble-client.pc @ONLY)

install(TARGETS rubble_client EXPORT RubbleTargets LIBRARY COMPONENT client RUNTIME COMPONENT client
        ARCHIVE COMPONENT client INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(EXPORT RubbleTargets NAMESPACE Rubble:: DESTINATION ${CMAKE_INSTALL_LIBDIR}/cmake/Rubble
        COMPONENT client)
install(FILES rubble_client.h TYPE INCLUDE COMPONENT client)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/rubble-client.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig
        COMPONENT client)
