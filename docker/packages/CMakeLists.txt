# What `cmake --install` and CPack add to the programs, which install themselves. Every file belongs to the
# component `server` or `client`, and each of those is a Debian package that works without the other.
include(CMakePackageConfigHelpers)
set(server_cmake ${CMAKE_INSTALL_DATADIR}/cmake/Rubble)
set(client_cmake ${CMAKE_INSTALL_LIBDIR}/cmake/Rubble)
write_basic_package_version_file(RubbleConfigVersion.cmake COMPATIBILITY SameMajorVersion ARCH_INDEPENDENT)

function(rubble_install_component component)
    set(config ${CMAKE_CURRENT_BINARY_DIR}/${component}/RubbleConfig.cmake)
    configure_package_config_file(RubbleConfig.cmake.in ${config} INSTALL_DESTINATION ${${component}_cmake}
                                  PATH_VARS server_cmake client_cmake CMAKE_INSTALL_BINDIR)
    install(FILES ${config} ${CMAKE_CURRENT_BINARY_DIR}/RubbleConfigVersion.cmake
            DESTINATION ${${component}_cmake} COMPONENT ${component})
    install(FILES ${PROJECT_SOURCE_DIR}/LICENSE RENAME copyright
            DESTINATION ${CMAKE_INSTALL_DATADIR}/doc/rubble-${component} COMPONENT ${component})
    set(CPACK_COMPONENTS_ALL ${CPACK_COMPONENTS_ALL} ${component} PARENT_SCOPE)
endfunction()

if(RUBBLE_BUILD_SERVER)
    rubble_install_component(server)
    install(FILES RubbleReplayTest.cmake DESTINATION ${server_cmake} COMPONENT server)
    install(FILES ../systemd/rubble-server.service DESTINATION lib/systemd/system COMPONENT server)
    install(DIRECTORY ${PROJECT_SOURCE_DIR}/examples DESTINATION ${CMAKE_INSTALL_DATADIR}/rubble
            COMPONENT server USE_SOURCE_PERMISSIONS PATTERN __pycache__ EXCLUDE)
    install(DIRECTORY ${PROJECT_SOURCE_DIR}/schema DESTINATION ${CMAKE_INSTALL_DATADIR}/rubble
            COMPONENT server FILES_MATCHING PATTERN *.fbs)
    # These two are there after ./run web.
    install(DIRECTORY ${PROJECT_BINARY_DIR}/web ${PROJECT_BINARY_DIR}/npm DESTINATION ${CMAKE_INSTALL_DATADIR}/rubble
            COMPONENT server OPTIONAL)
    install(DIRECTORY ${PROJECT_SOURCE_DIR}/docs DESTINATION ${CMAKE_INSTALL_DOCDIR} COMPONENT server)
    install(FILES ${PROJECT_SOURCE_DIR}/README.md ${PROJECT_SOURCE_DIR}/CHANGELOG.md
            DESTINATION ${CMAKE_INSTALL_DOCDIR} COMPONENT server OPTIONAL)
endif()
if(RUBBLE_BUILD_CLIENT)
    rubble_install_component(client)
endif()

set(CPACK_GENERATOR DEB)
set(CPACK_STRIP_FILES ON)
set(CPACK_PACKAGE_CONTACT "The Rubble project")
set(CPACK_DEB_COMPONENT_INSTALL ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION games)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_SERVER_DESCRIPTION "rubble-server, rubble-replay and rubble-token, with examples and the manual.")
set(CPACK_DEBIAN_SERVER_PACKAGE_RECOMMENDS ca-certificates)
set(CPACK_DEBIAN_CLIENT_DESCRIPTION "rubble-client, and librubble_client with its C header.")
set(CPACK_DEBIAN_CLIENT_PACKAGE_RECOMMENDS "fonts-dejavu-core, fonts-noto-color-emoji")
set(CPACK_DEBIAN_CLIENT_PACKAGE_SUGGESTS "ffmpeg, fonts-noto-cjk, fonts-noto-core")
include(CPack)
