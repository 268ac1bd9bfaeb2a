// What the page holds, as the part of a link after "#", which a browser sends to no server.

export interface Draft {
  source: string;
  /** Of the file, without its extension. */
  name: string;
  stage: string;
  level: string;
  view: string;
  place: string;
}

const mostSharedBytes = 16 << 20;

export function draftFrom(fields: URLSearchParams, source: string): Draft {
  const field = (key: string) => fields.get(key) ?? "";
  return {
    source,
    name: field("name"),
    stage: field("stage"),
    level: field("level"),
    view: field("view"),
    place: field("place"),
  };
}

export async function toFragment({ source, ...settings }: Draft): Promise<string> {
  const packed = new Blob([source]).stream().pipeThrough(new CompressionStream("deflate"));
  const bytes = new Uint8Array(await new Response(packed).arrayBuffer());
  const base64 = btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(""));
  const fields = Object.entries({
    ...settings,
    code: base64.replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", ""),
  });
  return `#${new URLSearchParams(fields.filter(([, value]) => value)).toString()}`;
}

/** Throws if the link is cut short, or unpacks to more than any shader needs. */
export async function fromFragment(fragment: string): Promise<Draft> {
  const fields = new URLSearchParams(fragment.slice(1));
  const base64 = (fields.get("code") ?? "").replaceAll("-", "+").replaceAll("_", "/");
  const bytes = Uint8Array.from(atob(base64), (letter) => letter.charCodeAt(0));
  const reader = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate")).getReader();
  const chunks = [];
  for (let size = 0, next = await reader.read(); !next.done; next = await reader.read()) {
    size += next.value.length;
    if (size > mostSharedBytes) throw new RangeError("the shader is too large");
    chunks.push(next.value);
  }
  return draftFrom(fields, await new Blob(chunks).text());
}

// The tab's own storage carries a draft over a reload. It may be full or forbidden, and the page works without it.

export function keepDraft(draft: Draft): void {
  try {
    sessionStorage.setItem("draft", new URLSearchParams({ ...draft }).toString());
  } catch {
    return;
  }
}

export function keptDraft(): Draft | undefined {
  try {
    const fields = new URLSearchParams(sessionStorage.getItem("draft") ?? "");
    return fields.has("source") ? draftFrom(fields, fields.get("source") ?? "") : undefined;
  } catch {
    return undefined;
  }
}
