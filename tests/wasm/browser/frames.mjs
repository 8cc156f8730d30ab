// Measures the playground's work for each frame of a drag, with 400 units on 256² cells.
import { PLACES, launch } from "./site.mjs";

const FRAMES = 60;
/** Where one of the crowd's units starts on the screen. */
const UNIT = [700, 300];

const site = await launch();
const tab = await site.tab();
const { page } = tab;
await tab.open("play.html");
await tab.click(PLACES.examples);
await tab.change(() => tab.click(PLACES.crowd));

// The thread's own clock leaves out the time that it waits, as for WebGL in software.
const devtools = await page.context().newCDPSession(page);
await devtools.send("Performance.enable", { timeDomain: "threadTicks" });
async function scriptTime() {
  const { metrics } = await devtools.send("Performance.getMetrics");
  return 1000 * metrics.find(metric => metric.name === "ScriptDuration").value;
}

const before = await tab.save();
await page.mouse.move(...UNIT);
await tab.frames(2);
await page.mouse.down();
const times = [];
for (let frame = 1; frame <= FRAMES; frame++) {
  const start = await scriptTime();
  await page.mouse.move(UNIT[0] + 3 * frame, UNIT[1] + frame);
  await tab.frames(4);
  times.push((await scriptTime()) - start);
}
await page.mouse.up();
const lines = new Set(before.split("\n"));
const changed = (await tab.save()).split("\n").filter(line => !lines.has(line));
await site.close();

if (changed.length !== 1 || !changed[0].includes("soldier")) throw new Error(`no unit was dragged: ${changed}`);
times.sort((a, b) => a - b);
console.log(`ms for each move: median ${times[FRAMES / 2].toFixed(1)}, worst ${times.at(-1).toFixed(1)}`);
