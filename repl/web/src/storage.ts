// What the browser keeps between visits. The 1 in each key is the version of its format.

const PROGRAM = "oxylog.1.program.";
const CURRENT = "oxylog.1.current";
const HISTORY = "oxylog.1.history";

/** A browser may refuse storage, or have no room. The page then goes on with what it has in memory. */
const unsaved = new Map<string, string | null>();

function read(key: string): string | null {
  try {
    return unsaved.has(key) ? (unsaved.get(key) ?? null) : localStorage.getItem(key);
  } catch {
    return null;
  }
}

function write(key: string, value: string | null): boolean {
  try {
    if (value === null) localStorage.removeItem(key);
    else localStorage.setItem(key, value);
    unsaved.delete(key);
    return true;
  } catch {
    unsaved.set(key, value);
    return false;
  }
}

function keys(): string[] {
  try {
    return [...Object.keys(localStorage), ...unsaved.keys()];
  } catch {
    return [...unsaved.keys()];
  }
}

export function isInGallery(name: string): boolean {
  return Object.hasOwn(GALLERY, name);
}

/** The visitor's own programs, without their edits of the gallery. */
export function ownNames(): string[] {
  const stored = new Set(keys().filter((key) => key.startsWith(PROGRAM) && read(key) !== null));
  return [...stored].map((key) => key.slice(PROGRAM.length)).filter((name) => !isInGallery(name)).sort();
}

export function readProgram(name: string): string | undefined {
  return read(PROGRAM + name) ?? (isInGallery(name) ? GALLERY[name] : undefined);
}

/** With null, a program of the gallery goes back to its first text, and any other is deleted. */
export function writeProgram(name: string, text: string | null): boolean {
  return write(PROGRAM + name, text === GALLERY[name] ? null : text);
}

/** The wanted name, or one like it, that no other text has. */
export function freeName(wanted: string, text: string): string {
  for (let number = 1; ; number++) {
    const name = number === 1 ? wanted : wanted.replace(/(\.[^.]*)?$/, `-${number}$&`);
    if ([undefined, text].includes(readProgram(name))) return name;
  }
}

export function readCurrent(): string {
  const name = read(CURRENT);
  return name !== null && readProgram(name) !== undefined ? name : "oxyd.pl";
}

export function writeCurrent(name: string): void {
  write(CURRENT, name);
}

export function readHistory(): string[] {
  return JSON.parse(read(HISTORY) ?? "[]") as string[];
}

export function writeHistory(queries: string[]): void {
  write(HISTORY, JSON.stringify(queries.slice(-200)));
}
