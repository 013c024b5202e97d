// Life and links, written afresh from the manual, to check the page against.

import { deflateSync } from "node:zlib";

export const GLIDER = "bo$2bo$3o!";
export const ACORN = "bo$3bo$2o2b3o!";

export function link(rle, fields = "") {
  return `#v=1${fields}&board=${deflateSync(rle).toString("base64url")}`;
}

export function soupLink(side, { seed = 1, rule = "B3/S23", fields = "" } = {}) {
  return link(`x = 0, y = 0, rule = ${rule}:T${side},${side}\n!`, `&soup=${side}x${side}&seed=${seed}${fields}`);
}

/** The live cells, each as "x,y", in order. */
export function cellsIn(rle) {
  const [, left, top] = /Pos=(-?\d+),(-?\d+)/.exec(rle).map(Number);
  const runs = rle.replace(/^[#x].*/gm, "").replace(/\s/g, "");
  const cells = [];
  let [x, y] = [left, top];
  for (const [, digits, letter] of runs.matchAll(/(\d*)([bo$])/g)) {
    const count = Number(digits || 1);
    for (let cell = 0; letter === "o" && cell < count; cell++) {
      cells.push(`${x + cell},${y}`);
    }
    [x, y] = letter === "$" ? [left, y + count] : [x + count, y];
  }
  return cells.sort();
}

/** On a torus that is centred on the origin. */
export function stepped(cells, side, generations) {
  const wrap = (place) => (place + side) % side;
  let board = new Uint8Array(side * side);
  for (const [x, y] of cells.map((cell) => cell.split(",").map(Number))) {
    board[(y + side / 2) * side + x + side / 2] = 1;
  }
  for (let generation = 0; generation < generations; generation++) {
    const old = board;
    board = old.map((isAlive, index) => {
      let block = 0;
      for (const down of [-1, 0, 1]) {
        for (const right of [-1, 0, 1]) {
          block += old[wrap(Math.floor(index / side) + down) * side + wrap((index % side) + right)];
        }
      }
      return Number(block === 3 || (block === 4 && isAlive === 1));
    });
  }
  const nameOf = (index) => `${(index % side) - side / 2},${Math.floor(index / side) - side / 2}`;
  return [...board.keys()].filter((index) => board[index]).map(nameOf).sort();
}
