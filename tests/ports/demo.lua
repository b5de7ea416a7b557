function rubble.on_join(player)
    rubble.set(player, "class", "soldier")
    rubble.set(player, "ammo", 30, {to = "owner"})
    rubble.menu(player, "class", "Choose a class", {"scout", "heavy"})
    rubble.panel(player, "sign", {type = "text", anchor = "right", text = "مرحبا", padding = 20,
                                  background = "#ff00ff"})
end

function rubble.on_command(player, name, args)
    local me = rubble.player(player)
    if name == "class" then rubble.set(player, "class", args.choice) end
    if name == "horn" and args.down then rubble.sound("explosion", {x = me.x - 400, y = me.y}) end
end

function rubble.on_fire(player) rubble.set(player, "ammo", rubble.get(player, "ammo") - 1) end
