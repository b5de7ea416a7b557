local s = ("ab(c) 12"):rep(9, "\0")
print(s:find("(a*)%b()%f[%d]()", -40), s:match("^([^%s]-)%1.?$"), s:gsub("[a-c]+", "%0%%"), s:gsub(".", {a = 1}, 9))
for w in s:gmatch("%w+") do print(("%5.2s %q %p %a"):format(w, w, {}, 0 / 0), 2 ^ 0.3, "1" + 1, utf8.len(w)) end
