// Parses Gherkin with @cucumber/gherkin.

import { generateMessages } from "@cucumber/gherkin";
import { IdGenerator, SourceMediaType } from "@cucumber/messages";
import { serve } from "../../../adapters/typescript/protocol.js";

function parse({ path, text }: { path: string; text: string }) {
  const mediaType = path.endsWith(".md")
    ? SourceMediaType.TEXT_X_CUCUMBER_GHERKIN_MARKDOWN
    : SourceMediaType.TEXT_X_CUCUMBER_GHERKIN_PLAIN;
  // Upstream runs each parser in a folder beside `testdata`.
  const messages = generateMessages(text, `../testdata/${path}`, mediaType, {
    includeGherkinDocument: true,
    includePickles: true,
    newId: IdGenerator.incrementing(),
  });
  const errors = messages.filter((message) => message.parseError);
  if (errors.length > 0) return { errors };
  return {
    ast: messages.filter((message) => message.gherkinDocument),
    pickles: messages.filter((message) => message.pickle),
  };
}

await serve({
  name: "@cucumber/gherkin",
  version: "43.1.0",
  methods: { "gherkin.parse": parse },
});
