-- Uses each way in which rules hear and speak, and hangs a crate from a rope that is too weak for it.

function rubble.on_start()
    local weight = rubble.spawn("crate", 420, 50, 16, 16)
    rubble.join("rope", weight, nil, 420, 25, {break_force = 0.1})
end

function rubble.on_join(player)
    rubble.set(player, "gold", 100, {to = "owner"})
    rubble.menu(player, "buy", "Shop", {"rail", "nothing"})
end

function rubble.on_command(player, name, args)
    if name ~= "buy" then return end
    rubble.set(player, "gold", rubble.get(player, "gold") - 30, {to = "owner"})
    rubble.log(player, "bought", args.choice)
end

function rubble.on_signal(_, args)
    rubble.report("result", {gold = rubble.get("bob", "gold") + args.bonus})
    rubble.next_level("weapons.toml")
    rubble.end_round("bob")
end
