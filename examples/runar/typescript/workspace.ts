// Node's hooks for imports: a package named `runar-*` is its sources in the checkout.

import type { InitializeHook, ResolveHook } from "node:module";
import { join } from "node:path";
import { pathToFileURL } from "node:url";

let checkout: string;

export const initialize: InitializeHook<string> = (folder) => {
  checkout = folder;
};

export const resolve: ResolveHook = (specifier, context, next) => {
  if (!specifier.startsWith("runar-")) return next(specifier, context);
  const entry = specifier.includes("/") ? "" : "src/index.ts";
  const path = join(checkout, "packages", specifier, entry);
  return next(pathToFileURL(path).href, context);
};
