rubble_module(rubble_client_io PUBLIC rubble_client_core rubble_present rubble_recording rubble_net)
if(WIN32)
    set_source_files_properties(keyring.cpp udp_socket.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
endif()
