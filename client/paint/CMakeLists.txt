rubble_module(rubble_paint PUBLIC rubble_scene)
