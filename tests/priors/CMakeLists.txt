# It counts new numbers for common/protocol/block_priors.inc, and is built only on request. They are part of the
# protocol, so they can be replaced only when that is raised.
add_executable(count_block_priors EXCLUDE_FROM_ALL count_block_priors.cpp)
target_link_libraries(count_block_priors PRIVATE rubble_replication rubble_sim rubble_test_support)
set_target_properties(count_block_priors PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/test-bin)
