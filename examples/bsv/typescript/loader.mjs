// With `--import`, Node runs TypeScript as it is. Where PACKAGES is set, to a checkout's folder of that
// name, the SDK and the toolbox are its sources and not npm's. So no build of them can go stale.

import { existsSync, readFileSync } from "node:fs";
import { register } from "node:module";
import { pathToFileURL } from "node:url";
import { isMainThread } from "node:worker_threads";
import { transform } from "esbuild";

// Node runs hooks on a thread of their own, where it loads this file again.
if (isMainThread) register(import.meta.url);

const SOURCES = [
  [/^@bsv\/sdk$/, "sdk/mod.ts"],
  [/^@bsv\/sdk\/(.*)$/, "sdk/src/$1.ts"],
  [
    /^@bsv\/wallet-toolbox-client\/out\/(.*)\.js$/,
    "wallet/wallet-toolbox/$1.ts",
  ],
];

export function resolve(specifier, context, next) {
  const { PACKAGES } = process.env;
  const rule = PACKAGES && SOURCES.find(([name]) => name.test(specifier));
  if (rule) {
    return next(
      pathToFileURL(`${PACKAGES}/${specifier.replace(...rule)}`).href,
    );
  }
  if (!context.parentURL?.endsWith(".ts")) return next(specifier);
  // What the toolbox needs is installed here, so the checkout needs no install.
  if (!specifier.startsWith(".")) {
    return next(specifier, { parentURL: import.meta.url });
  }
  const stem = specifier.replace(/\.js$/, "");
  const source = [`${stem}.ts`, `${stem}/index.ts`].find((path) =>
    existsSync(new URL(path, context.parentURL)),
  );
  return next(source ?? specifier);
}

export async function load(url, context, next) {
  if (!url.endsWith(".ts")) return next(url);
  const text = readFileSync(new URL(url), "utf8");
  // Upstream compiles for ES2020, where a field's declaration is no assignment.
  const tsconfigRaw = { compilerOptions: { useDefineForClassFields: false } };
  const options = { loader: "ts", sourcefile: url, tsconfigRaw };
  const { code } = await transform(text, options);
  return { format: "module", source: code, shortCircuit: true };
}
