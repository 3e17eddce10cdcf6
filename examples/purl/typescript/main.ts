// Reads and writes Package URLs with packageurl-js.

import { PackageURL } from "packageurl-js";
import { Rejection, serve } from "../../../adapters/typescript/protocol.js";

interface Parts {
  type: string;
  namespace: string | null;
  name: string;
  version: string | null;
  qualifiers: Record<string, string> | null;
  subpath: string | null;
}

function checked(make: () => PackageURL): PackageURL {
  try {
    return make();
  } catch (error) {
    // The library does not export the class of its errors.
    const ownFault = error instanceof RangeError || error instanceof TypeError;
    throw ownFault ? error : new Rejection(error);
  }
}

function parse(text: string): Parts {
  const purl = checked(() => PackageURL.fromString(text));
  return {
    type: purl.type,
    namespace: purl.namespace ?? null,
    name: purl.name,
    version: purl.version ?? null,
    qualifiers: purl.qualifiers ?? null,
    subpath: purl.subpath ?? null,
  };
}

function validate(text: string): string {
  return checked(() => PackageURL.fromString(text)).toString();
}

function build({ type, namespace, name, version, qualifiers, subpath }: Parts) {
  return checked(
    () => new PackageURL(type, namespace, name, version, qualifiers, subpath),
  ).toString();
}

await serve({
  name: "packageurl-js",
  version: "2.0.1",
  methods: {
    "purl.parse": parse,
    "purl.validate": validate,
    "purl.build": build,
  },
});
