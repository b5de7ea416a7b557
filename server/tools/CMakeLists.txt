find_package(pugixml REQUIRED)
rubble_module(rubble_tools PUBLIC rubble_recorder rubble_content
              PRIVATE rubble_protocol rubble_script nlohmann_json::nlohmann_json pugixml::pugixml)
