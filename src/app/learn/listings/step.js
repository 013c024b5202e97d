// Run: node step.js < cells
// The step.
function around(cell) {                                  // name
  const [x, y] = cell.split(" ").map(Number);            // name
  return [-1, 0, 1]                                      // name
    .flatMap((dx) => [-1, 0, 1].map((dy) => [dx, dy]))   // name
    .filter(([dx, dy]) => dx || dy)                      // name
    .map(([dx, dy]) => `${x + dx} ${y + dy}`);           // name
}

function step(live) {
  const names = [...live].flatMap(around);               // name
  const tally = new Map();                               // count
  for (const cell of names)                              // count
    tally.set(cell, (tally.get(cell) ?? 0) + 1);         // count
  const kept = [...tally].filter(                        // keep
    ([cell, n]) => n === 3 || (n === 2 && live.has(cell))); // keep
  return new Set(kept.map(([cell]) => cell));
}

// The test: a blinker changes, and stepped twice is itself.
const assert = require("assert");
const blinker = new Set(["0 1", "1 1", "2 1"]);
assert.notDeepStrictEqual(step(blinker), blinker);
assert.deepStrictEqual(step(step(blinker)), blinker);

// Reads cells as lines of "x y", and prints the next generation.
const lines = require("fs").readFileSync(0, "utf8").split("\n").filter(Boolean);
step(new Set(lines)).forEach((cell) => console.log(cell));
