// Serves dist/ as a plain file server would, and opens it in the Chromium that is on the path.

import assert from "node:assert/strict";
import { execSync } from "node:child_process";
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { basename, extname } from "node:path";
import { after, before, test } from "node:test";
import { type Browser, type BrowserContextOptions, chromium, type Page } from "playwright-core";

const TYPES: Record<string, string> = { ".html": "text/html", ".css": "text/css", ".js": "text/javascript" };

const server = createServer((request, response) => {
  const name = request.url?.endsWith("/") ? "index.html" : basename(request.url ?? "");
  readFile(`dist/${name}`).then(
    (bytes) => response.writeHead(200, { "content-type": TYPES[extname(name)] ?? "application/octet-stream" }).end(bytes),
    () => response.writeHead(404).end(),
  );
});
let browser: Browser;

before(async () => {
  await new Promise<void>((resolve) => server.listen(0, "127.0.0.1", resolve));
  const executablePath = process.env.CHROMIUM ?? execSync("command -v chromium", { encoding: "utf8" }).trim();
  browser = await chromium.launch({ executablePath, args: ["--disable-gpu"] });
});

after(async () => {
  await browser.close();
  server.close();
});

export function address(): string {
  return `http://127.0.0.1:${(server.address() as AddressInfo).port}/some/folder/`;
}

/** A test in a new profile. It fails if a script throws, or if the page asks another host for anything. */
export function job(name: string, work: (visitor: Visitor) => Promise<void>, options: BrowserContextOptions = {}): void {
  test(name, async () => {
    const context = await browser.newContext({ viewport: { width: 1280, height: 760 }, ...options });
    const faults: string[] = [];
    context.setDefaultTimeout(30_000);
    context.on("weberror", (error) => faults.push(String(error.error())));
    context.on("request", (request) => /^(blob:|data:|http:\/\/127\.0\.0\.1:)/.test(request.url()) || faults.push(request.url()));
    const page = await context.newPage();
    try {
      await page.goto(address());
      await page.locator("#picture span").first().waitFor();
      await work(new Visitor(page));
      assert.deepEqual(faults, []);
    } catch (error) {
      console.error(await page.locator("#side").innerText());
      throw error;
    } finally {
      await context.close();
    }
  });
}

export class Visitor {
  constructor(readonly page: Page) {}

  press(name: string): Promise<void> {
    return this.page.getByRole("button", { name, exact: true }).click();
  }

  /** Waits until the element with this id holds the text. */
  sees(id: string, text: string | RegExp): Promise<void> {
    return this.page.locator(`#${id}`, { hasText: text }).waitFor();
  }

  async types(query: string): Promise<void> {
    await this.page.getByLabel("Query", { exact: true }).fill(query);
    await this.page.keyboard.press("Enter");
  }

  /** Gives all that a query prints, up to its end or to the first answer that may have a next. */
  async asks(query: string): Promise<string> {
    await this.types(query);
    await this.page.waitForSelector("#prompt:is([data-state=idle], [data-state=more]) #transcript > :last-child:not(.query)", { strict: false });
    return this.sinceQuery();
  }

  sinceQuery(): Promise<string> {
    return this.page.locator("#transcript > *").evaluateAll((lines) => {
      const start = lines.findLastIndex((line) => line.className === "query") + 1;
      return lines.slice(start).map((line) => line.textContent).join("\n");
    });
  }

  /** Replaces the program, or adds to its end. */
  async writes(text: string, keys = "Control+a"): Promise<void> {
    await this.page.getByLabel("Program", { exact: true }).click();
    await this.page.keyboard.press(keys);
    await this.page.keyboard.insertText(text);
  }

  /** The screenshots are for people to look at. */
  async pictures(name: string): Promise<void> {
    await this.page.screenshot({ path: `target/screenshots/${name}.png`, fullPage: true });
  }
}
