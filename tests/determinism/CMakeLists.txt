add_executable(pile-bits pile_bits.cpp)
target_link_libraries(pile-bits PRIVATE rubble_pile)
add_test(NAME Pile.EveryInstructionSetGivesTheSameBits COMMAND pile-bits)
