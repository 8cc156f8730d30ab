// Uses the site as a visitor would. Build it first, with `cargo run -p defilade-site`.
import assert from "node:assert/strict";
import { readFileSync, readdirSync } from "node:fs";
import { basename, join } from "node:path";
import { after, test } from "node:test";
import { gzipSync } from "node:zlib";
import { PLACES, ROOT, SITE, launch } from "./site.mjs";

const site = await launch();
after(() => site.close());

/** A test in a tab of its own, which fails on any error in the console. */
function visit(name, body) {
  test(name, async () => {
    const tab = await site.tab();
    try {
      await body(tab, tab.page);
    } finally {
      await tab.page.close();
      assert.deepEqual(tab.errors, []);
    }
  });
}

const chosenCell = status => status.match(/^position: (\[\d+, \d+\])/)[1];

test("the playground is at most 4 MB compressed, and is built with SIMD", t => {
  const files = ["play.html", "defilade.js", "defilade_bg.wasm"].map(name => readFileSync(join(SITE, name)));
  const size = files.reduce((sum, bytes) => sum + gzipSync(bytes).length, 0);
  t.diagnostic(`${size} bytes with gzip`);
  assert.ok(size <= 4_000_000);
  const [features] = WebAssembly.Module.customSections(new WebAssembly.Module(files[2]), "target_features");
  assert.match(Buffer.from(features).toString(), /\+.simd128/);
});

visit("a slider moves the answer, which survives a reload and is saved", async (tab, page) => {
  await tab.open("play.html");
  const first = await tab.status();
  const moved = await tab.change(() => tab.click(PLACES.firstSlider));
  assert.notEqual(chosenCell(moved), chosenCell(first));
  assert.equal(await tab.change(() => page.keyboard.press("Control+z")), first);
  assert.equal(await tab.change(() => page.keyboard.press("Control+y")), moved);

  await tab.open("play.html");
  assert.equal(await tab.status(), moved);
  assert.match(await tab.save(), /add = "fire.enemy", weight = [\d.]+ }/);
});

visit("a weight edited in the text moves the answer, and a mistake keeps it", async (tab, page) => {
  await tab.open("play.html");
  const [first, text] = [await tab.status(), await tab.save()];
  const paste = text => tab.change(async () => {
    await tab.click(PLACES.text);
    await page.keyboard.press("Control+a");
    await page.evaluate(text => {
      const clipboardData = new DataTransfer();
      clipboardData.setData("text/plain", text);
      document.activeElement.dispatchEvent(new ClipboardEvent("paste", { clipboardData, bubbles: true }));
    }, text);
  });
  const edited = text.replace('"supplies", weight = 1', '"supplies", weight = 0');
  const moved = await paste(edited);
  assert.notEqual(chosenCell(moved), chosenCell(first));

  const broken = await paste(edited.replace("avoid", "avid"));
  const line = edited.split("\n").findIndex(line => line.startsWith("avoid")) + 1;
  assert.ok(broken.startsWith(`${moved}\nskirmish.toml:${line}:1: `), broken);
});

visit("bad files get a message, and then a Tiled map opens and is kept", async (tab, page) => {
  await tab.open("play.html");
  const first = await tab.status();
  for (const [files, message] of [
    [{ "huge.tmx": Buffer.alloc(17 << 20) }, /limit of 16 MiB/],
    [{ "long.toml": "#".repeat(600_000) }, /limit of 512 KiB/],
    [{ "cut.tmx": "<map" }, /cut\.tmx/],
    [{ "wide.txt": `${".".repeat(2000)}\n`.repeat(2000) }, /2000 by 2000/],
  ]) {
    const status = await tab.choose(files);
    assert.ok(status.startsWith(first));
    assert.match(status, message);
  }
  assert.match(await tab.choose({ "broken.toml": "[map]\nrows = " }), /^broken\.toml:2:/);

  const map = readFileSync(join(ROOT, "demos/maps/outpost.tmx"));
  const opened = await tab.choose({ "outpost.tmx": map });
  assert.match(opened, /^way: \d+ steps/);
  await tab.open("play.html");
  assert.equal(await tab.status(), opened);
});

visit("Open shows the browser's file chooser", async (tab, page) => {
  // The chooser must open within seconds of the key, and small frames are quick even in software.
  await page.setViewportSize({ width: 400, height: 300 });
  const chooser = page.waitForEvent("filechooser");
  await tab.open("play.html");
  await page.keyboard.press("Control+o");
  assert.ok((await chooser).isMultiple());
});

visit("the index leads to every demo, and each one plays", async (tab, page) => {
  await page.goto("");
  const links = await page.locator("nav a").evaluateAll(links => links.map(link => link.getAttribute("href")));
  const games = readdirSync(join(ROOT, "demos/src/games")).filter(name => name.endsWith(".rs"));
  const names = games.map(name => basename(name, ".rs").replaceAll("_", "-"));
  assert.deepEqual(links.toSorted(), names.map(name => `play.html?${name}`).sort());
  for (const name of names) {
    await tab.open(`play.html?${name}`);
    assert.equal(await page.title(), `Defilade: ${name}`);
    await page.keyboard.press("n");
    await tab.frames(3);
  }
});
