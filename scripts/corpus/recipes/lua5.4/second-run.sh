# A game's simulation: small objects, methods and floating point.
"$PROGRAM" - <<'END'
local Vector = {}
Vector.__index = Vector
local function vector(x, y) return setmetatable({x = x, y = y}, Vector) end
function Vector.__add(a, b) return vector(a.x + b.x, a.y + b.y) end
function Vector.__sub(a, b) return vector(a.x - b.x, a.y - b.y) end
function Vector:scaled(k) return vector(self.x * k, self.y * k) end
function Vector:length() return math.sqrt(self.x ^ 2 + self.y ^ 2) end
local birds = {}
for i = 1, 40 do birds[i] = {at = vector(i % 7, i // 7), speed = vector(math.sin(i), 0)} end
for _ = 1, 100 do
  for _, bird in ipairs(birds) do
    for _, other in ipairs(birds) do
      local gap = other.at - bird.at
      bird.speed = bird.speed + gap:scaled(gap:length() < 1 and -0.05 or 0.001)
    end
    bird.at = bird.at + bird.speed:scaled(0.1)
  end
end
print(birds[1].at:length())
END
