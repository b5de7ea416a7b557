-- Counts things by name, and publishes the counts.
local counts = {}

return function(name)
    counts[name] = (counts[name] or 0) + 1
    rubble.publish(name, counts[name])
end
