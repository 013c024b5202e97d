# Run: elixir step.exs < cells
# The step.
defmodule Life do
  def step(live) do
    for({x, y} <- live, dx <- -1..1, dy <- -1..1,        # name
        {dx, dy} != {0, 0}, do: {x + dx, y + dy})        # name
    |> Enum.frequencies()                                # count
    |> Enum.filter(fn {c, n} -> kept?(n, c in live) end) # keep
    |> MapSet.new(fn {cell, _} -> cell end)
  end

  defp kept?(3, _alive), do: true                        # keep
  defp kept?(2, alive), do: alive                        # keep
  defp kept?(_, _alive), do: false                       # keep
end

# The test: a blinker changes, and stepped twice is itself.
blinker = MapSet.new([{0, 1}, {1, 1}, {2, 1}])
false = Life.step(blinker) == blinker
true = Life.step(Life.step(blinker)) == blinker

# Reads cells as lines of "x y", and prints the next generation.
IO.stream(:stdio, :line)
|> MapSet.new(fn line -> line |> String.split() |> Enum.map(&String.to_integer/1) |> List.to_tuple() end)
|> Life.step()
|> Enum.each(fn {x, y} -> IO.puts("#{x} #{y}") end)
