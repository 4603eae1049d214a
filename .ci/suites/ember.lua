-- Usage: ember.lua EMBER. What Lua evaluates, Ember must print alike; what it refuses, Ember must.
local values = [[nil true false 0 7 -3 64 0x7fffffffffffffff 1<<63 -0.0 3.0 -2.5 2^63 1e-7 1/0 0/0
  "" "x" "7" "-0x.8" "inf"]]
local unary, binary = "- not # ~", "+ - * / // % ^ .. & | ~ << >> < <= > >= == ~= and or"

local cases = {}
for a in values:gmatch "%S+" do
  for operator in unary:gmatch "%S+" do cases[#cases + 1] = ("%s (%s)"):format(operator, a) end
  for operator in binary:gmatch "%S+" do
    for b in values:gmatch "%S+" do cases[#cases + 1] = ("(%s) %s (%s)"):format(a, operator, b) end
  end
end

local valid, expected, differences = {}, {}, 0
local function differ(case, ours, theirs)
  print(("%s: Ember gives %s, Lua %s"):format(case, ours, theirs))
  differences = differences + 1
end
-- Operands go through a call, since Lua compiles `x - 0` as `x + 0`, which loses the sign of -0.0.
function same(value) return value end
for _, case in ipairs(cases) do
  local ok, value = pcall(assert(load("return " .. case:gsub("%(", "same("))))
  if ok then
    valid[#valid + 1], expected[#expected + 1] = case, tostring(value)
  else
    local _, _, status = os.execute(("exec %s run -e '%s' 2>/dev/null"):format(arg[1], case))
    if status ~= 1 then differ(case, "status " .. status, value) end
  end
end

-- All that are valid go in one program. The sign of a NaN is the processor's choice.
local path = os.tmpname()
assert(io.open(path, "w")):write(table.concat(valid, ",\n")):close()
local printed = io.popen(("%s run %s"):format(arg[1], path)):read "a":gmatch "([^\t\n]*)[\t\n]"
os.remove(path)
local function unsigned(text) return (text:gsub("%-nan", "nan")) end
for index, case in ipairs(valid) do
  local ours = assert(printed(), "Ember printed too little")
  if unsigned(ours) ~= unsigned(expected[index]) then differ(case, ours, expected[index]) end
end
print(("%d values and %d errors; %d differ"):format(#valid, #cases - #valid, differences))
os.exit(differences == 0)
