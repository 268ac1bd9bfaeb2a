import { join } from "node:path";

export const root = join(import.meta.dirname, "../..");
export const buildFolder = join(root, "build-web");
export const packageFolder = join(buildFolder, "package");
export const siteFolder = join(buildFolder, "site");
