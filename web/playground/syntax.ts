// Colours for GLSL, Sheen's IR, SPIR-V assembly and JSON.
import { StreamLanguage, type Language } from "@codemirror/language";

/** Each is a token's kind and its pattern, in the order in which they are tried. */
type Rules = [kind: string | null, pattern: RegExp][];

const words = (list: string) => new RegExp(`^(?:${list.trim().split(/\s+/).join("|")})\\b`);

const literals: Rules = [
  ["string", /^"(?:\\.|[^"\\])*"?/],
  ["number", /^\.?\d(?:[eEp][+-]|[\w.])*/],
  ["number", words("true false null")],
];

function language(rules: Rules, commentTokens = {}): Language {
  return StreamLanguage.define<{ inComment: boolean }>({
    languageData: { commentTokens },
    startState: () => ({ inComment: false }),
    token(stream, state) {
      if (state.inComment || ("block" in commentTokens && stream.match("/*"))) {
        state.inComment = !stream.match(/^.*?\*\//);
        if (state.inComment) stream.skipToEnd();
        return "comment";
      }
      if (stream.eatSpace()) return null;
      for (const [kind, pattern] of rules) if (stream.match(pattern)) return kind;
      if (!stream.match(/^\w+/)) stream.next();
      return null;
    },
  });
}

export const glsl = language(
  [
    ["comment", /^\/\/.*/],
    ["meta", /^#\s*\w+/],
    ...literals,
    [
      "keyword",
      words(`break buffer case centroid coherent const continue default discard do else flat for highp if in inout
        invariant layout lowp mediump noperspective out patch precise precision readonly restrict return shared smooth
        struct switch uniform volatile while writeonly (?:rayPayload|callableData)(?:In)?EXT hitAttributeEXT`),
    ],
    [
      "typeName",
      words(`void bool u?int(?:\\d+_t)? float(?:\\d+_t)? double (?:[bdiu]|[fiu]\\d+)?(?:vec[234]|mat[234](?:x[234])?)
        [iu]?(?:sampler|image|texture)(?:[123]D|Cube|Buffer)\\w* sampler accelerationStructureEXT rayQueryEXT`),
    ],
    ["variableName.special", /^gl_\w+/],
  ],
  { line: "//", block: { open: "/*", close: "*/" } },
);

export const ir = language(
  [
    ["comment", /^\/\/.*/],
    ["variableName.special", /^[%@^][\w.]+/],
    ...literals,
    [
      "keyword",
      words("case continue default else exit fallthrough fn if loop return scope sir spirv struct switch unless with"),
    ],
    ["typeName", words("[fiu](?:8|16|32|64) bool void ptr array vec\\d+ mat\\d")],
  ],
  { line: "//" },
);

export const assembly = language([
  ["comment", /^;.*/],
  ["variableName.special", /^%\w+/],
  ["keyword", /^Op[A-Z]\w*/],
  ...literals,
]);

export const json = language([["variableName.special", /^"\w+"(?=:)/], ...literals]);
