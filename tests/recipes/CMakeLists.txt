rubble_tests(recipe_tests rubble_test_support)
add_dependencies(recipe_tests rubble-server rubble-replay)
