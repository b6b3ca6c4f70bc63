// A board of sliding tiles. Each tile keeps its element from one state to the next, so that it glides.

import { button, enable } from "./dom";

/** Where the tile that an arrow key pushes is, seen from the hole. */
const PUSHED: Record<string, [number, number]> = { ArrowUp: [1, 0], ArrowDown: [-1, 0], ArrowLeft: [0, 1], ArrowRight: [0, -1] };

export class Tiles {
  private rows: number[][] = [];
  private buttons: HTMLButtonElement[] = [];

  constructor(
    private readonly root: HTMLElement,
    private readonly slide: (tile: number) => void,
  ) {
    root.onkeydown = (event) => {
      const [down, right] = PUSHED[event.key] ?? [];
      if (down === undefined || right === undefined) return;
      event.preventDefault();
      const row = this.rows.findIndex((cells) => cells.includes(0));
      const tile = this.rows[row + down]?.[(this.rows[row]?.indexOf(0) ?? 0) + right];
      if (tile !== undefined) slide(tile);
    };
  }

  /** The hole is 0, and the tiles are numbered from 1. */
  draw(rows: number[][], movable: (number | null)[], hinted?: number | null): void {
    const columns = rows[0]?.length ?? 0;
    if (rows.length !== this.rows.length || columns !== this.rows[0]?.length) {
      const count = rows.length * columns - 1;
      this.buttons = Array.from({ length: count }, (_, at) => button(String(at + 1), () => this.slide(at + 1), "tile"));
      this.root.replaceChildren(...this.buttons);
      this.root.style.setProperty("--rows", String(rows.length));
      this.root.style.setProperty("--columns", String(columns));
    }
    this.rows = rows;
    rows.flat().forEach((tile, cell) => {
      const [face, row, column] = [this.buttons[tile - 1], Math.floor(cell / columns), cell % columns];
      if (!face) return;
      face.style.translate = `${100 * column}% ${100 * row}%`;
      face.ariaLabel = `Tile ${tile}, row ${row + 1}, column ${column + 1}`;
      face.tabIndex = movable.includes(tile) ? 0 : -1;
      face.classList.toggle("hinted", tile === hinted);
      enable(face, movable.includes(tile));
    });
  }
}
