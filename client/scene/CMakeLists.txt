rubble_module(rubble_scene PUBLIC rubble_world)
