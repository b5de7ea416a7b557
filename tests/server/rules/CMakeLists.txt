rubble_tests(rules_tests rubble_sim rubble_protocol rubble_test_support)

include(${PROJECT_SOURCE_DIR}/docker/packages/RubbleReplayTest.cmake)
foreach(game artillery king)
    rubble_add_replay_test(Games.${game} ${PROJECT_SOURCE_DIR}/examples/${game}/test.toml)
    rubble_add_replay_test(Games.${game}_loads ${PROJECT_SOURCE_DIR}/examples/${game}/${game}.toml --ticks 10)
endforeach()
