function rubble.on_start()
    rubble.state.bank = {ann = 7, items = {"pick", "lamp"}}
    local weight = rubble.spawn("crate", 420, 50, 16, 16)
    rubble.join("rope", weight, nil, 420, 25)
end

function rubble.on_join(player)
    rubble.set(player, "gold", 100, {to = "owner"})
end

function rubble.on_load()
    rubble.publish("loaded", rubble.state.bank.items[2] .. rubble.state.bank.ann)
end
