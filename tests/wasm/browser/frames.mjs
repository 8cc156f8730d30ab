// Measures the playground's work in each frame of a drag, with 400 units on 256² cells.
import { PLACES, launch } from "./site.mjs";

const [BATCHES, FRAMES] = [4, 10];

const site = await launch();
const tab = await site.tab();
const { page } = tab;
// The page's clock is slowed, so that on a busy machine it does not put the work off.
await page.addInitScript(() => {
  const now = performance.now.bind(performance);
  performance.now = () => now() / 20;
});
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

const unitIn = text => JSON.parse(text.match(/^blue0 = { at = (\[.*?])/m)[1]);
const from = unitIn(await tab.save());
const [x, y] = from.map((cell, axis) => PLACES.crowdOrigin[axis] + (cell + 0.5) * PLACES.crowdPitch);
await page.mouse.move(x, y);
await tab.frames(1);
await page.mouse.down();
await tab.frames(1);
for (let batch = 0; batch < BATCHES; batch++) {
  const start = await scriptTime();
  await page.evaluate(async ([x, y, frames]) => {
    for (let frame = 1; frame <= frames; frame++) {
      const move = { clientX: x + 3 * frame, clientY: y, buttons: 1, bubbles: true };
      document.getElementById("canvas").dispatchEvent(new MouseEvent("mousemove", move));
      await new Promise(requestAnimationFrame);
    }
  }, [x + 3 * FRAMES * batch, y, FRAMES]);
  console.log(`${(((await scriptTime()) - start) / FRAMES).toFixed(1)} ms a frame`);
}
const to = unitIn(await tab.save());
await site.close();
if (to[0] - from[0] < FRAMES * BATCHES) throw new Error(`the unit went only from ${from} to ${to}`);
