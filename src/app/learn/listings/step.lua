-- Run: lua step.lua < cells
-- The step.
local function step(live)
  local tally, new = {}, {}
  for cell in pairs(live) do                             -- name
    local x, y = cell:match("(%S+) (%S+)")               -- name
    for i = 0, 8 do                                      -- name
      local near = (x + i % 3 - 1) .. " " .. (y + i // 3 - 1) -- name
      if i ~= 4 then tally[near] = (tally[near] or 0) + 1 end -- count
    end
  end
  for cell, n in pairs(tally) do                         -- keep
    if n == 3 or n == 2 and live[cell] then              -- keep
      new[cell] = true                                   -- keep
    end
  end
  return new
end

-- The test: a blinker changes, and stepped twice is itself.
local function same(a, b)
  for cell in pairs(a) do if not b[cell] then return false end end
  for cell in pairs(b) do if not a[cell] then return false end end
  return true
end
local blinker = { ["0 1"] = true, ["1 1"] = true, ["2 1"] = true }
assert(not same(step(blinker), blinker))
assert(same(step(step(blinker)), blinker))

-- Reads cells as lines of "x y", and prints the next generation.
local live = {}
for line in io.lines() do live[line] = true end
for cell in pairs(step(live)) do print(cell) end
