function rubble.on_strain(strain)
    rubble.camera(nil, {x = strain.x, y = strain.y, shake = 3})
    rubble.sound("hit", {x = strain.x, y = strain.y})
    rubble.effect("text", strain.x, strain.y, {text = "Run!"})
    rubble.label("ann", "Warned")
    rubble.panel("ann", "roof", {type = "row", "Roof", {type = "bar", value = 0.25}})
end
