#!/usr/bin/env node
// The npm package's command. It runs the binary, which is in a package for each system.

import { spawn } from "node:child_process";
import { createRequire } from "node:module";
import { constants } from "node:os";
import process from "node:process";

const holder = `conformance-orchestrator-${process.platform}-${process.arch}`;
const file = process.platform === "win32" ? "orchestrator.exe" : "orchestrator";

function fail(cause) {
  process.stderr.write(`error: ${cause}\n`);
  process.exit(2);
}

function findBinary() {
  try {
    return createRequire(import.meta.url).resolve(`${holder}/${file}`);
  } catch {
    fail(
      `the package ${holder} is not installed\n` +
        "  hint: install it, or install again without --omit=optional",
    );
  }
}

const child = spawn(findBinary(), process.argv.slice(2), { stdio: "inherit" });
child.on("error", (error) => fail(error.message));
child.on("exit", (code, signal) =>
  process.exit(code ?? 128 + constants.signals[signal]),
);

// Ctrl-C reaches the child too, and a second signal would keep it from writing its reports.
process.on("SIGINT", () => {});
process.on("SIGTERM", () => child.kill("SIGTERM"));
