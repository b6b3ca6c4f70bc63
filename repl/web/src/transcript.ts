// The queries, output and answers so far, a line to an element.

import { Painter } from "./ansi";
import { element } from "./dom";

const MOST_LINES = 1000;
const LONGEST_LINE = 2000;

/** How an animation goes back over its last frame. */
// eslint-disable-next-line no-control-regex
const REDRAW = /\x1b\[(\d+)A\x1b\[J/;

export class Transcript {
  private painter = new Painter();
  /** The last line, until output has ended it. */
  private open?: HTMLElement;

  constructor(private readonly root: HTMLElement) {}

  /** Adds what a program has printed. */
  print(text: string, kind: string): void {
    text.split(REDRAW).forEach((part, index) => {
      if (index % 2 === 1) return this.erase(Number(part));
      const lines = part.split("\n").slice(-MOST_LINES);
      lines.forEach((line, number) => {
        const isEnded = number < lines.length - 1;
        if (line !== "" || isEnded) this.extend(line, kind);
        if (isEnded) this.open = undefined;
      });
    });
  }

  /** Adds a block that starts on a line of its own. */
  add(text: string, kind: string): HTMLElement {
    this.open = undefined;
    if (kind === "query") this.painter = new Painter();
    return this.root.appendChild(element("div", kind, text));
  }

  /** Makes some additions, and then shows the end unless the reader has scrolled away from it. */
  update(change: () => void, follows = false): void {
    const { root } = this;
    const wasAtEnd = root.scrollHeight - root.scrollTop - root.clientHeight < 40;
    change();
    for (let extra = root.childElementCount - MOST_LINES; extra > 0; extra--) root.firstElementChild?.remove();
    // Many long or colourful lines would make each update slow.
    let room = 200_000;
    for (const line of [...root.children].reverse()) {
      if (room < 0) line.remove();
      room -= line.textContent.length + 40 * line.childElementCount;
    }
    if (wasAtEnd || follows) root.scrollTop = root.scrollHeight;
  }

  private extend(text: string, kind: string): void {
    if (this.open?.className !== kind || this.open.textContent.length > LONGEST_LINE) this.open = this.add("", kind);
    this.open.append(...this.painter.paint(text));
  }

  private erase(count: number): void {
    this.open?.remove();
    this.open = undefined;
    for (; count > 0 && this.root.lastElementChild?.className === "output"; count--) this.root.lastElementChild.remove();
  }
}
