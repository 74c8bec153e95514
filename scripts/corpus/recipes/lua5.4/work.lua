-- Indexes a document, then exercises closures, metatables, coroutines and the compiler.
local file = assert(io.open(arg[1]))
local html = file:read("a")
file:close()
math.randomseed(42)

local function sorted_keys(t)
  local keys = {}
  for k in pairs(t) do keys[#keys + 1] = k end
  table.sort(keys)
  return keys
end

local function serialize(v)
  if type(v) ~= "table" then return ("%q"):format(v) end
  local parts = {}
  for _, k in ipairs(sorted_keys(v)) do
    table.insert(parts, "[" .. serialize(k) .. "]=" .. serialize(v[k]))
  end
  return "{" .. table.concat(parts, ",") .. "}"
end

local entities = {lt = "<", gt = ">", amp = "&", ndash = utf8.char(0x2013)}
local text = html:gsub("%b<>", ""):gsub("&(%a+);", entities):gsub("[ \t]+", " ")
local index, number = {}, 0
for line in text:gmatch("[^\n]+") do
  number = number + 1
  for at, word in line:lower():gmatch("()%f[%w_]([%a_][%w_]*)") do
    local entry = index[word] or {count = 0, lines = {}, column = at / 2}
    index[word], entry.count = entry, entry.count + 1
    if #entry.lines < 12 then entry.lines[#entry.lines + 1] = number end
  end
end
local words = sorted_keys(index)
table.sort(words, function(a, b)
  local x, y = index[a].count, index[b].count
  return x > y or x == y and a < b
end)
for i = 1, 10 do io.write(("%-12s %5d %6.2f\n"):format(words[i], index[words[i]].count, i / 7)) end
local saved = serialize(index)
local chunk = assert(load("return " .. saved))
print(utf8.len(text), #saved, serialize(load(string.dump(chunk))()) == saved)

local valid, invalid = 0, 0
for code in html:gmatch("<pre>(.-)</pre>") do
  if load((code:gsub("&(%a+);", entities))) then valid = valid + 1 else invalid = invalid + 1 end
end
print(valid, invalid)

local Vector = {}
Vector.__index = Vector
local function vector(x, y) return setmetatable({x = x, y = y}, Vector) end
function Vector.__add(a, b) return vector(a.x + b.x, a.y + b.y) end
function Vector.__sub(a, b) return vector(a.x - b.x, a.y - b.y) end
function Vector.__mul(a, k) return vector(a.x * k, a.y * k) end
function Vector.__lt(a, b) return a:length() < b:length() end
function Vector:__tostring() return ("(%.4f, %.4f)"):format(self.x, self.y) end
function Vector:length() return math.sqrt(self.x ^ 2 + self.y ^ 2) end
local bodies = {}
for i = 1, 8 do bodies[i] = {p = vector(math.cos(i) * i, math.sin(i) * i), v = vector(0, 0)} end
for _ = 1, 1000 do
  for _, a in ipairs(bodies) do
    for _, b in ipairs(bodies) do
      if a ~= b then
        local d = b.p - a.p
        a.v = a.v + d * (0.01 / math.max(d:length(), 0.5) ^ 3)
      end
    end
    a.p = a.p + a.v * 0.01
  end
end
print(bodies[1].p, bodies[1].p < bodies[2].p)

local function permutations(t, n)
  if n <= 1 then return coroutine.yield(table.unpack(t)) end
  for i = 1, n do
    t[n], t[i] = t[i], t[n]
    permutations(t, n - 1)
    t[n], t[i] = t[i], t[n]
  end
end
local hash = 0
for a, b, c in coroutine.wrap(function() permutations({1, 2, 3, 4, 5, 6, 7, 8}, 8) end) do
  hash = (hash << 5 ~ hash >> 3 ~ a * 64 + b * 8 + c) & 0xffffffff
end

collectgarbage("generational")
local cache, queue, failures, closed = setmetatable({}, {__mode = "v"}), {}, 0, 0
local guard = setmetatable({}, {__close = function() closed = closed + 1 end})
for i = 1, 40000 do
  local ok, record = pcall(function(...)
    local _ <close> = guard
    if math.random(20) == 1 then error("bad record " .. select("#", ...)) end
    return string.pack("<i4s1d", ...)
  end, i, words[i % #words + 1]:upper():reverse(), i // 3 + 0.5)
  if ok then
    cache[i % 500] = {record}
    table.insert(queue, record)
    if #queue > 50 then
      local n, s, x = string.unpack("<i4s1d", table.remove(queue, 1))
      hash = (hash + tonumber(tostring(n)) + s:byte(-1) + math.floor(x)) % 1000003
      if s:find("GNI", 1, true) then hash = hash + #s:sub(4):rep(2, "-") end
    end
  else
    failures = failures + 1
  end
end
print(hash, failures, closed)
