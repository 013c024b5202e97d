# Run: ruby step.rb < cells
require "set"

# The step.
AROUND = [-1, 0, 1].product([-1, 0, 1]) - [[0, 0]]       # name

def step(live)
  live
    .flat_map { |x, y| AROUND.map { |i, j| [x + i, y + j] } } # name
    .tally                                               # count
    .select { |c, n| n == 3 || n == 2 && live.include?(c) } # keep
    .keys.to_set
end

# The test: a blinker changes, and stepped twice is itself.
blinker = Set[[0, 1], [1, 1], [2, 1]]
raise if step(blinker) == blinker
raise unless step(step(blinker)) == blinker

# Reads cells as lines of "x y", and prints the next generation.
step($stdin.map { |line| line.split.map(&:to_i) }.to_set).each { |cell| puts cell.join(" ") }
