rubble_module(rubble_bot PUBLIC rubble_world PRIVATE nlohmann_json::nlohmann_json)
