// Serves the playground to this machine alone: node web/tools/serve.ts [PORT]
import { once } from "node:events";
import { readdirSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { createServer, type Server } from "node:http";
import type { AddressInfo } from "node:net";
import { extname, join } from "node:path";

import { siteFolder } from "./paths.ts";

const types: Record<string, string> = {
  ".html": "text/html; charset=utf-8",
  ".css": "text/css",
  ".js": "text/javascript",
  ".svg": "image/svg+xml",
  ".wasm": "application/wasm",
};

/** Port 0 is any that is free. */
export async function serve(port: number): Promise<{ server: Server; url: string }> {
  const names = readdirSync(siteFolder);
  const server = createServer((request, response) => {
    const name = request.url?.slice(1).replace(/\?.*/, "") || "index.html";
    const refuse = () => response.writeHead(404).end("Not found\n");
    if (!names.includes(name)) return void refuse();
    const headers = {
      "Content-Type": types[extname(name)] ?? "text/plain; charset=utf-8",
      "Cache-Control": "no-cache",
    };
    readFile(join(siteFolder, name)).then((bytes) => response.writeHead(200, headers).end(bytes), refuse);
  });
  await once(server.listen(port, "127.0.0.1"), "listening");
  return { server, url: `http://127.0.0.1:${String((server.address() as AddressInfo).port)}/` };
}

if (import.meta.main) {
  try {
    const { url } = await serve(Number(process.argv[2] ?? 8080));
    console.log(`The playground is at ${url} until you press Ctrl+C.`);
  } catch (error) {
    console.error(`${(error as Error).message}\nChoose another port, as in: scripts/playground 8081`);
    process.exitCode = 1;
  }
}
