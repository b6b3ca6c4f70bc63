// Which program is in the editor: one of the gallery, the visitor's own, or one that came in a link.

import { button, byId, element, enable, onClick } from "./dom";
import type { Editor } from "./editor";
import { fromFragment, type Program, toFragment } from "./link";
import * as storage from "./storage";

const BLANK = `% Write clauses here, and ask queries at the prompt. A puzzle needs only these three things.
%
%   ?- puzzle_solve(Moves).

starting([3,1,2]).
solution([1,2,3]).

move(swap, [A,B,C], [B,A,C]).
move(turn, [A,B,C], [B,C,A]).
`;

export interface ProgramsHost {
  /** Another program is in the editor. */
  begin(): void;
  load(): void;
}

function notify(...parts: (Node | string)[]): void {
  byId("notice").replaceChildren(...parts);
}

export class Programs {
  name = "";
  /** A shared program lives in the page's address, and is stored only if the visitor keeps it. */
  private isShared = false;
  private readonly picker = byId<HTMLSelectElement>("picker");

  constructor(
    private readonly editor: Editor,
    private readonly host: ProgramsHost,
  ) {
    const files = byId<HTMLInputElement>("file");
    this.picker.onchange = () => this.choose(this.picker.value);
    files.onchange = () => void this.open(files.files?.[0]).finally(() => (files.value = ""));
    onClick("new", () => this.keep({ name: "untitled.pl", text: BLANK }));
    onClick("open", () => files.click());
    onClick("save", () => this.save());
    onClick("share", () => this.share());
    onClick("discard", () => this.discard());
    addEventListener("hashchange", () => void this.visit());
  }

  /** Shows the program in the page's address, or else the visitor's last. */
  async visit(): Promise<void> {
    try {
      const shared = await fromFragment(location.hash);
      if (!shared) return this.choose(storage.readCurrent());
      this.show(shared, true);
      const keep = (): void => this.keep({ name: this.name, text: this.editor.text }, false);
      notify("This program came in a link. It runs only when you ask.", button("Run it", () => this.host.load()), button("Keep a copy", keep));
    } catch (error) {
      this.choose(storage.readCurrent());
      notify(`The link cannot be opened: ${(error as Error).message}.`);
    }
  }

  onEdit(): void {
    const { name, editor } = this;
    if (this.isShared) {
      const text = editor.text;
      const isCurrent = (): boolean => this.isShared && editor.text === text;
      toFragment({ name, text }).then(
        (fragment) => isCurrent() && history.replaceState(null, "", fragment),
        (error: Error) => notify(`This edit is not kept: ${error.message}.`),
      );
    } else {
      this.store({ name, text: editor.text });
    }
    this.offerDiscard();
  }

  private store({ name, text }: Program): void {
    if (!storage.writeProgram(name, text)) notify("The browser cannot keep this program. Save it as a file before you leave.");
  }

  private choose(name: string, loads = true): void {
    history.replaceState(null, "", location.pathname + location.search);
    storage.writeCurrent(name);
    this.show({ name, text: storage.readProgram(name) ?? "" }, false);
    if (loads) this.host.load();
  }

  private keep({ name, text }: Program, loads = true): void {
    const free = storage.freeName(name, text);
    storage.writeProgram(free, text);
    this.choose(free, loads);
    this.store({ name: free, text });
  }

  private show({ name, text }: Program, isShared: boolean): void {
    [this.name, this.isShared] = [name, isShared];
    const group = (label: string, names: string[]): HTMLElement[] =>
      names.length === 0 ? [] : [Object.assign(element("optgroup", "", ...names.map((own) => new Option(own, own))), { label })];
    this.picker.replaceChildren(
      ...(isShared ? [new Option(`${name} (shared)`, "")] : []),
      ...group("Yours", storage.ownNames()),
      ...group("Gallery", Object.keys(GALLERY)),
    );
    this.picker.value = isShared ? "" : name;
    notify();
    this.editor.replace(text);
    this.offerDiscard();
    this.host.begin();
  }

  private offerDiscard(): void {
    byId("discard").textContent = storage.isInGallery(this.name) ? "Revert" : "Delete";
    enable(byId("discard"), !this.isShared && this.editor.text !== GALLERY[this.name]);
  }

  private discard(): void {
    if (!confirm(storage.isInGallery(this.name) ? `Undo all your changes to ${this.name}?` : `Delete ${this.name}?`)) return;
    storage.writeProgram(this.name, null);
    this.choose(storage.readCurrent());
  }

  private async open(file?: File): Promise<void> {
    if (!file) return;
    try {
      this.keep({ name: file.name, text: new TextDecoder("utf-8", { fatal: true }).decode(await file.arrayBuffer()) });
    } catch (error) {
      notify(`${file.name} cannot be opened: ${error instanceof TypeError ? "it is not UTF-8 text. Save it as UTF-8." : String(error)}`);
    }
  }

  private save(): void {
    const href = URL.createObjectURL(new Blob([this.editor.text]));
    Object.assign(element("a", ""), { href, download: this.name }).click();
    setTimeout(() => URL.revokeObjectURL(href), 60_000);
  }

  private async share(): Promise<void> {
    try {
      const value = new URL(await toFragment({ name: this.name, text: this.editor.text }), location.href).href;
      const field = Object.assign(element("input", ""), { value, readOnly: true, ariaLabel: "Link to this program" });
      const copy = button("Copy", () => {
        field.select();
        void navigator.clipboard?.writeText(value).then(() => (copy.textContent = "Copied"));
      });
      notify("This link holds the program:", field, copy, button("Close", () => notify()));
      field.select();
    } catch (error) {
      notify(`There is no link: ${(error as Error).message}.`);
    }
  }
}
