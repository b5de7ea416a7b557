add_executable(library_probe library_probe.c)
add_executable(digger ${PROJECT_SOURCE_DIR}/examples/clients/c/digger.c)
foreach(program library_probe digger)
    target_link_libraries(${program} PRIVATE rubble_client)
    # A library that was built with a sanitizer needs the C++ half of its runtime.
    set_target_properties(${program} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/test-bin
                                                LINKER_LANGUAGE CXX)
endforeach()

# Each is skipped until `./run windows` or `./run godot` has set up its toolchain.
foreach(port windows godot)
    add_test(NAME Ports.${port}_after_run_${port}
             COMMAND ${PROJECT_SOURCE_DIR}/tests/scripts/check-${port}.sh ${PROJECT_BINARY_DIR})
    set_tests_properties(Ports.${port}_after_run_${port} PROPERTIES SKIP_RETURN_CODE 77 TIMEOUT 1800
                                                                   RESOURCE_LOCK ports)
endforeach()
