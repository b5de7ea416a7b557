local t = setmetatable({3, 1, 2, a = {}, [{}] = 1, [1.5] = true}, {__close = print, __len = function() return 3 end})
table.sort(t, function(a, b) return a > b end) table.insert(t, 1, 9) table.move(t, 1, 3, 2)
rubble.on_tick = coroutine.wrap(function()
local c <close> = t
for k, v in pairs(c) do print(next(t, k), xpcall(error, tostring, v), pcall(coroutine.yield, #t), math.random(9)) end
end)
