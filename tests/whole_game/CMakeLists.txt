rubble_tests(whole_game_tests rubble_room rubble_tools rubble_client_core rubble_test_support)
# Checking a tick costs more than playing it, and thousands of seeds are played.
target_compile_options(whole_game_tests PRIVATE -O2)
