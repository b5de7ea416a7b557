# rubble_add_replay_test(<name> <file> [<argument>...])
#
# Adds a CTest test that runs a scenario (.toml) and checks its expectations, or verifies a recording. The
# file is relative to the calling folder, and further arguments go to rubble-replay.
function(rubble_add_replay_test name file)
    get_filename_component(file "${file}" ABSOLUTE)
    string(TOLOWER "${file}" lower_case_file)
    if(lower_case_file MATCHES "\\.toml$")
        set(subcommand run)
    else()
        set(subcommand verify)
    endif()
    add_test(NAME "${name}" COMMAND Rubble::replay ${subcommand} "${file}" ${ARGN})
endfunction()
