rubble_module(rubble_room PUBLIC rubble_content rubble_recorder rubble_replication rubble_sim
              PRIVATE nlohmann_json::nlohmann_json)
