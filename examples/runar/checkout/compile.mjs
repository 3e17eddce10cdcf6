// Runs the TypeScript compiler of a Rúnar checkout, which writes an artifact to a
// folder, and prints that artifact's IR and script.
//
// Usage: node compile.mjs CHECKOUT SOURCE

import { spawnSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, parse } from "node:path";
import process from "node:process";

/** An artifact spells an integer as "5n"; the goldens have a JSON number where one fits. */
function integer(_key, value) {
  if (typeof value !== "string" || !/^-?\d+n$/.test(value)) return value;
  const number = Number(value.slice(0, -1));
  return Number.isSafeInteger(number) ? number : value;
}

const [checkout, source] = process.argv.slice(2);
const folder = mkdtempSync(join(tmpdir(), "runar-"));
try {
  const cli = ["--import", "tsx", "../packages/runar-cli/src/bin.ts"];
  const options = ["--ir", "--disable-constant-folding", "-o", folder];
  const { status } = spawnSync(
    process.execPath,
    [...cli, "compile", source, ...options],
    { cwd: join(checkout, "conformance"), stdio: ["ignore", 2, 2] },
  );
  if (status === 0) {
    const text = readFileSync(join(folder, `${parse(source).name}.json`));
    const { ir, script } = JSON.parse(text.toString(), integer);
    process.stdout.write(JSON.stringify({ ir: ir.anf, script }));
  } else {
    process.exitCode = status ?? 1;
  }
} finally {
  rmSync(folder, { recursive: true });
}
