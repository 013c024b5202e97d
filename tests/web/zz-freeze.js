import { soupLink } from "./life.js";
import { UPRIGHT, visit } from "./support.js";
async function run(tab, seed, generation) {
  await tab.page.goto(tab.server.address + soupLink(8192, { seed, fields: `&gen=${generation}` }));
  await tab.until("the soup has run", (frame) => frame.generation === generation && !frame.busy);
}
for (const graphics of ["webgl", "webgpu"]) await visit({ graphics, device: { viewport: UPRIGHT.viewport }, fragment: soupLink(512, { fields: "&gen=300" }) }, async (tab) => {
  await tab.until("first", (frame) => frame.generation === 300 && !frame.busy);
  await run(tab, 2, 63);
  for (const [seed, gen] of [[1, 64], [3, 65]]) {
  await tab.devtools.send("Profiler.enable"); await tab.devtools.send("Profiler.setSamplingInterval", { interval: 1000 }); await tab.devtools.send("Profiler.start");
  await tab.page.evaluate(() => { globalThis.longs = []; globalThis.obs?.disconnect(); (globalThis.obs = new PerformanceObserver((l) => l.getEntries().forEach((e) => longs.push(Math.round(e.duration))))).observe({ entryTypes: ["longtask"] }); });
  await run(tab, seed, gen);
  const { profile } = await tab.devtools.send("Profiler.stop");
  console.log(graphics, "long tasks", await tab.page.evaluate(() => longs));
  const nodes = new Map(profile.nodes.map((n) => [n.id, n]));
  for (const n of profile.nodes) for (const c of n.children ?? []) nodes.get(c).parent = n;
  const stack = (n) => n ? [...stack(n.parent), n.callFrame.functionName.replace(/::h[0-9a-f]{16}|\[[0-9a-f]+\]/g, "")] : [];
  let time = 0, by = new Map();
  const flush = () => { if (time > 40000) { console.log(" task", Math.round(time / 1000)); [...by].sort((a, b) => b[1] - a[1]).slice(0, 3).forEach(([k, v]) => console.log("    ", Math.round(v / 1000), k.slice(0, 420))); } time = 0; by = new Map(); };
  profile.samples.forEach((id, i) => { const n = nodes.get(id), name = n.callFrame.functionName; if (name === "(idle)" || name === "(program)") return flush(); const s = stack(n); const k = s.filter((f) => /lifeboard/.test(f)).slice(-4).map((f) => f.replace(/lifeboard::(\w+::)*/g, (m) => m.split("::").slice(-2).join("::")).slice(0, 70)).join(" > ") + " | " + s.at(-1).slice(0, 50); time += profile.timeDeltas[i]; by.set(k, (by.get(k) ?? 0) + profile.timeDeltas[i]); });
  flush();
  }
});
