// Serves the built site on the loopback interface, and opens its pages in headless Chromium.
import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { basename, extname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { chromium } from "playwright-core";

export const ROOT = fileURLToPath(new URL("../../..", import.meta.url));
export const SITE = join(ROOT, "target/site");

const TYPES = { ".html": "text/html", ".js": "text/javascript", ".wasm": "application/wasm", ".png": "image/png" };

export async function launch() {
  const server = createServer(async (request, response) => {
    const name = basename(request.url.split("?")[0]) || "index.html";
    const body = await readFile(join(SITE, name)).catch(() => null);
    response.writeHead(body ? 200 : 404, { "content-type": TYPES[extname(name)] ?? "text/plain" }).end(body);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const browser = await chromium.launch({
    executablePath: process.env.CHROMIUM ?? execFileSync("which", ["chromium"], { encoding: "utf8" }).trim(),
    // WebGL runs in software, and Chromium makes no requests of its own.
    args: ["--enable-unsafe-swiftshader", "--disable-quic", "--disable-background-networking", "--disable-component-update", "--disable-sync"],
  });
  return {
    /** A fresh profile with a laptop's screen. */
    async tab() {
      const baseURL = `http://127.0.0.1:${server.address().port}/`;
      return new Tab(await browser.newPage({ baseURL, viewport: { width: 1366, height: 768 } }));
    },
    async close() {
      await browser.close();
      server.close();
    },
  };
}

/** The widgets are drawn on a canvas, so they are found by their places on that screen. */
export const PLACES = {
  text: [380, 400],
  firstSlider: [1275, 96],
  examples: [225, 21],
  crowd: [260, 238],
  crowdOrigin: [528, 95],
  crowdPitch: 483 / 256,
};

class Tab {
  errors = [];

  constructor(page) {
    this.page = page;
    page.setDefaultTimeout(120_000);
    page.on("pageerror", error => this.errors.push(String(error)));
    page.on("console", message => message.type() === "error" && this.errors.push(message.text()));
  }

  async open(address) {
    await this.page.goto(address);
    await this.page.waitForFunction(() => document.getElementById("message").textContent !== "Loading…");
    const message = await this.page.textContent("#message");
    if (message) throw new Error(message);
    await this.frames(3);
  }

  frames(count) {
    return this.page.evaluate(async count => {
      while (count--) await new Promise(requestAnimationFrame);
    }, count);
  }

  async click([x, y]) {
    await this.page.mouse.move(x, y);
    await this.frames(1);
    await this.page.mouse.down();
    await this.frames(1);
    await this.page.mouse.up();
    await this.frames(2);
  }

  /** The answers and any message, as a screen reader is given them. */
  status() {
    return this.page.textContent("#status");
  }

  /** Does something, and gives the status once that has changed. */
  async change(act) {
    const before = await this.status();
    await act();
    await this.page.waitForFunction(old => document.getElementById("status").textContent !== old, before);
    return this.status();
  }

  choose(files) {
    const entries = Object.entries(files);
    const list = entries.map(([name, bytes]) => ({ name, mimeType: "application/octet-stream", buffer: Buffer.from(bytes) }));
    return this.change(() => this.page.setInputFiles("#picker", list));
  }

  async save() {
    const [download] = await Promise.all([this.page.waitForEvent("download"), this.page.keyboard.press("Control+s")]);
    return readFile(await download.path(), "utf8");
  }
}
