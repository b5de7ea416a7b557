rubble_tests(pile_tests rubble_pile rubble_sim rubble_test_support)
target_include_directories(pile_tests PRIVATE $<TARGET_PROPERTY:sim_tests,INTERFACE_INCLUDE_DIRECTORIES>)

include(${PROJECT_SOURCE_DIR}/docker/packages/RubbleReplayTest.cmake)
rubble_add_replay_test(Pile.TheFallOfTheCastleLoads ${PROJECT_SOURCE_DIR}/examples/castle/fall.toml --ticks 30)
