// Compiles Rúnar contracts with the TypeScript compiler, loaded from its sources: a `dist` may be stale.

import { register } from "node:module";
import { Rejection, serve } from "../../../adapters/typescript/protocol.js";

interface Contract {
  file_name: string;
  source: string;
  fold?: boolean;
}

interface Compiler {
  compile: (
    source: string,
    options: object,
  ) => {
    success: boolean;
    diagnostics: { severity: string; message: string }[];
    anf: unknown;
    scriptHex?: string;
  };
}

async function load<Module>(name: string): Promise<Module> {
  return (await import(name)) as Module;
}

register("./workspace.ts", import.meta.url, { data: process.argv[2] });
const { compile } = await load<Compiler>("runar-compiler");
const { default: about } = await load<{ default: { version: string } }>(
  "runar-compiler/package.json",
);

function run(contract: Contract, options: object) {
  const fileName = contract.file_name;
  const result = compile(contract.source, { fileName, ...options });
  if (result.success) return result;
  const errors = result.diagnostics.filter((d) => d.severity === "error");
  throw new Rejection(errors.map((error) => error.message).join("; "));
}

/** As upstream writes its goldens: a number where one holds the integer, or else its digits. */
function integer(_key: string, value: unknown): unknown {
  if (typeof value !== "bigint") return value;
  return Number.isSafeInteger(Number(value)) ? Number(value) : String(value);
}

await serve({
  name: "runar-compiler",
  version: about.version,
  methods: {
    "runar.compile"(contract: Contract) {
      const result = run(contract, { disableConstantFolding: !contract.fold });
      const ir: unknown = JSON.parse(JSON.stringify(result.anf, integer));
      return { ir, script: result.scriptHex };
    },
    "runar.parse"(contract: Contract) {
      run(contract, { validateOnly: true });
      return "parser ok\n"; // as the other compilers' `--parse-only` prints
    },
  },
});
