# Run: python3 whole_board.py < cells
import sys
from itertools import product

# The step.
SIZE = 32
Board = list[list[bool]]


def step(board: Board) -> Board:
    new = [[False] * SIZE for _ in range(SIZE)]
    for y, x in product(range(SIZE), repeat=2):
        n = 0                                            # count
        for j, i in product((y - 1, y, y + 1),           # name
                            (x - 1, x, x + 1)):          # name
            inside = 0 <= i < SIZE and 0 <= j < SIZE     # name
            if inside and (i, j) != (x, y):              # name
                n += board[j][i]                         # count
        new[y][x] = n == 3 or (n == 2 and board[y][x])   # keep
    return new


# Reads cells as lines of "x y", and prints the next generation.
live = {(int(x), int(y)) for x, y in map(str.split, sys.stdin)}
result = step([[(x, y) in live for x in range(SIZE)] for y in range(SIZE)])
for row, column in product(range(SIZE), repeat=2):
    if result[row][column]:
        print(column, row)
