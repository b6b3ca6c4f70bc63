// A link that holds a program: #v=1&name=NAME&program=TEXT, where TEXT is UTF-8 in gzip, and that in base64url.
// A browser does not send this part of a link to the server.

export interface Program {
  name: string;
  text: string;
}

const VERSION = "1";
const MOST_BYTES = 4 << 20;

export async function toFragment({ name, text }: Program): Promise<string> {
  const source = new Blob([text]);
  if (source.size > MOST_BYTES) throw new Error("a link holds at most 4 MB, so save the program as a file");
  const packed = await new Response(source.stream().pipeThrough(new CompressionStream("gzip"))).arrayBuffer();
  const digits = btoa(Array.from(new Uint8Array(packed), (byte) => String.fromCharCode(byte)).join(""));
  const program = digits.replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "");
  return `#${new URLSearchParams({ v: VERSION, name, program })}`;
}

/** Gives undefined for a fragment that is not meant to hold a program. */
export async function fromFragment(fragment: string): Promise<Program | undefined> {
  const fields = new URLSearchParams(fragment.slice(1));
  if (!fields.has("v")) return undefined;
  if (fields.get("v") !== VERSION) throw new Error("it was made by another version of this page");
  let size = 0;
  const bounded = new TransformStream<Uint8Array, Uint8Array>({
    transform: (chunk, stream) => ((size += chunk.length) > MOST_BYTES ? stream.error() : stream.enqueue(chunk)),
  });
  try {
    const digits = (fields.get("program") ?? "").replaceAll("-", "+").replaceAll("_", "/");
    const packed = new Blob([Uint8Array.from(atob(digits), (digit) => digit.charCodeAt(0))]);
    const text = await new Response(packed.stream().pipeThrough(new DecompressionStream("gzip")).pipeThrough(bounded)).text();
    return { name: fields.get("name")?.slice(0, 100) || "shared.pl", text };
  } catch (cause) {
    throw new Error(size > MOST_BYTES ? "its program has more than 4 MB" : "it is damaged, or was cut short", { cause });
  }
}
