rubble_module(rubble_world PUBLIC rubble_core nlohmann_json::nlohmann_json)
