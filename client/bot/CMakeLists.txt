rubble_module(rubble_bot PUBLIC rubble_world)
