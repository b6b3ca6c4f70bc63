// Prolog's tokens, for highlighting.

import { HighlightStyle, StreamLanguage, type StringStream, syntaxHighlighting } from "@codemirror/language";
import { tags } from "@lezer/highlight";

interface State {
  isInComment: boolean;
}

const TOKENS: [RegExp, string | null][] = [
  [/^%.*/, "comment"],
  [/^0'(\\.|''|.)/u, "number"],
  [/^(0[xob][\da-f]+|\d[\d_]*(\.\d+)?(e[+-]?\d+)?)/i, "number"],
  [/^(["'`])(\\.|(?!\1).)*\1?/u, "string"],
  [/^[\p{Lu}_][\p{L}\p{N}_]*/u, "variableName"],
  [/^\p{L}[\p{L}\p{N}_]*/u, null],
  [/^(:-|-->|\*?->|=>|\\\+|[!;])/, "keyword"],
  [/^[-+*/\\^<>=~:.?@#&$]+/, null],
];

function token(stream: StringStream, state: State): string | null {
  if (state.isInComment || stream.match("/*")) {
    state.isInComment = !stream.match(/^.*?\*\//);
    if (state.isInComment) stream.skipToEnd();
    return "comment";
  }
  if (stream.sol() && stream.match(/^\p{Ll}[\p{L}\p{N}_]*/u)) return "labelName";
  for (const [pattern, kind] of TOKENS) if (stream.match(pattern)) return kind;
  stream.next();
  return null;
}

export const prolog = [
  StreamLanguage.define<State>({
    token,
    startState: () => ({ isInComment: false }),
    languageData: { commentTokens: { line: "%" } },
  }),
  syntaxHighlighting(
    HighlightStyle.define([
      { tag: tags.comment, class: "token-comment" },
      { tag: tags.number, class: "token-number" },
      { tag: tags.string, class: "token-quoted" },
      { tag: tags.variableName, class: "token-variable" },
      { tag: tags.keyword, class: "token-control" },
      { tag: tags.labelName, class: "token-head" },
    ]),
  ),
];
