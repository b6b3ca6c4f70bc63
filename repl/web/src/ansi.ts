// The colours of a terminal's escape sequences.

import Anser from "anser";
import { element } from "./dom";

const MOST_PIECES = 2000;

/** Keeps the style from one piece of text to the next. */
export class Painter {
  private readonly anser = new Anser();
  private lastStyle = "";

  paint(text: string): HTMLElement[] {
    const parts = this.anser.ansiToJson(this.lastStyle + text, { remove_empty: true });
    // The library styles only what follows a sequence, and this one changes nothing.
    if (text.includes("\x1b")) this.lastStyle = "\x1b[10m";
    return parts.slice(-MOST_PIECES).map(({ content, fg, bg, decorations }) => {
      const span = element("span", decorations.map((name) => `ansi-${name}`).join(" "), content);
      if (bg) span.style.backgroundColor = `rgb(${bg})`;
      if (fg || bg) span.style.color = fg ? `rgb(${fg})` : readableOn(bg);
      return span;
    });
  }
}

function readableOn(background: string): string {
  const [red = 0, green = 0, blue = 0] = background.split(",").map(Number);
  return 0.3 * red + 0.6 * green + 0.1 * blue > 120 ? "black" : "white";
}
