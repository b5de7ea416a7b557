# Read by this folder's parent, and added to the last release's build by tests/scripts/build-release.sh.
add_executable(rubble-tick-times ${CMAKE_CURRENT_LIST_DIR}/tick_times.cpp)
target_link_libraries(rubble-tick-times PRIVATE rubble_content rubble_sim)
target_compile_features(rubble-tick-times PRIVATE cxx_std_20)
set_target_properties(rubble-tick-times PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
