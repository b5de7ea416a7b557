include(${PROJECT_SOURCE_DIR}/docker/packages/RubbleReplayTest.cmake)
rubble_tests(golden_tests rubble_room rubble_tools rubble_test_support nlohmann_json::nlohmann_json)

# Debian's Box2D rounds otherwise on other CPUs. There, only one built from source can match.
if(CMAKE_SYSTEM_PROCESSOR STREQUAL x86_64 OR RUBBLE_BOX2D_SOURCE)
    file(GLOB recordings CONFIGURE_DEPENDS *.rubble)
    foreach(recording ${recordings})
        cmake_path(GET recording STEM name)
        rubble_add_replay_test(Golden.${name} ${recording})
        rubble_add_replay_test(Golden.${name}.FmaMasked ${recording})
        # `verify` lets an earlier revision's hashes differ. These must agree bit for bit.
        set_tests_properties(Golden.${name} Golden.${name}.FmaMasked PROPERTIES LABELS golden
                             FAIL_REGULAR_EXPRESSION "the hashes do not")
        set_tests_properties(Golden.${name}.FmaMasked PROPERTIES
                             ENVIRONMENT GLIBC_TUNABLES=glibc.cpu.hwcaps=-FMA,-AVX2)
    endforeach()
endif()

file(GLOB schemas CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR}/schema ${PROJECT_SOURCE_DIR}/schema/*.fbs)
foreach(schema ${schemas})
    add_test(NAME Schema.${schema}.ConformsToItsReleasedCopy
             COMMAND ${RUBBLE_FLATC} --conform ${CMAKE_CURRENT_SOURCE_DIR}/schemas/${schema}
                     ${PROJECT_SOURCE_DIR}/schema/${schema})
    set_tests_properties(Schema.${schema}.ConformsToItsReleasedCopy PROPERTIES LABELS golden)
endforeach()
