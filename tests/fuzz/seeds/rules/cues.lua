function rubble.on_tick(tick)
    rubble.camera(nil, {follow = rubble.shoot("bullet", 9, 9, 1, 1), x = 1, y = 2, zoom = 0.5, shake = tick % 2})
    rubble.label(2, "ogre\255", {color = "#80ff0000", to = "b"})
    rubble.panel("a", "shop", {type = "grid", anchor = "bottom_right", columns = 2, gap = 1, order = 2, "a\nb", false,
        {type = "row", align = "end", children = {{type = "bar", value = tick / 3, max = 9, color = 255, grow = true}}},
        {type = "button", text = 7, command = "buy", args = {n = {1, "\0"}}, key = "F", disabled = tick > 2}})
    rubble.sound("hit", {x = 1, y = 2, to = "a", volume = 0.5})
    rubble.effect("text", 3, 4, {text = tick, color = "#fff"})
    if tick == 3 then rubble.panel(nil, "shop") end
end
