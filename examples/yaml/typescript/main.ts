// Parses YAML with js-yaml, into the test suite's notation for events.

import {
  COLLECTION_STYLE,
  EVENT_ID,
  getScalarValue,
  parseEvents,
  SCALAR_STYLE,
  YAMLException,
  type DocumentEvent,
  type Event,
  type MappingEvent,
  type ScalarEvent,
  type SequenceEvent,
} from "js-yaml";
import { Rejection, serve } from "../../../adapters/typescript/protocol.js";

const STYLES = {
  [SCALAR_STYLE.PLAIN]: ":",
  [SCALAR_STYLE.SINGLE_QUOTED]: "'",
  [SCALAR_STYLE.DOUBLE_QUOTED]: '"',
  [SCALAR_STYLE.LITERAL_BLOCK]: "|",
  [SCALAR_STYLE.FOLDED_BLOCK]: ">",
};

function escaped(text: string): string {
  return text.replace(/[\\\b\t\n\r]/g, (it) => JSON.stringify(it).slice(1, -1));
}

/** An event holds a tag as it is written, and the suite shows it in full. */
function fullTag(tag: string, { directives }: DocumentEvent): string {
  if (tag.startsWith("!<")) return tag.slice(2, -1);
  const prefixes = new Map([["!!", "tag:yaml.org,2002:"]]);
  for (const it of directives) {
    if (it.kind === "tag") prefixes.set(it.handle, it.prefix);
  }
  return decodeURIComponent(
    tag.replace(/^!([\w-]*!)?(?=.)/, (it) => prefixes.get(it) ?? it),
  );
}

function* lines(text: string, events: Event[]): Generator<string> {
  const closers: string[] = [];
  let document: DocumentEvent;
  const properties = (node: ScalarEvent | SequenceEvent | MappingEvent) => {
    const anchor = text.slice(node.anchorStart, node.anchorEnd);
    const tag = text.slice(node.tagStart, node.tagEnd);
    return (anchor && ` &${anchor}`) + (tag && ` <${fullTag(tag, document)}>`);
  };
  for (const event of events) {
    const flow = "style" in event && event.style === COLLECTION_STYLE.FLOW;
    switch (event.type) {
      case EVENT_ID.DOCUMENT:
        document = event;
        closers.push(event.explicitEnd ? "-DOC ..." : "-DOC");
        yield event.explicitStart ? "+DOC ---" : "+DOC";
        break;
      case EVENT_ID.SEQUENCE:
        closers.push("-SEQ");
        yield (flow ? "+SEQ []" : "+SEQ") + properties(event);
        break;
      case EVENT_ID.MAPPING:
        closers.push("-MAP");
        yield (flow ? "+MAP {}" : "+MAP") + properties(event);
        break;
      case EVENT_ID.SCALAR:
        yield `=VAL${properties(event)} ${STYLES[event.style]}${escaped(getScalarValue(text, event))}`;
        break;
      case EVENT_ID.ALIAS:
        yield `=ALI *${text.slice(event.anchorStart, event.anchorEnd)}`;
        break;
      case EVENT_ID.POP:
        yield* closers.splice(-1);
    }
  }
}

function events({ text }: { text: string }): string {
  try {
    const inner = lines(text, parseEvents(text, {}));
    return ["+STR", ...inner, "-STR", ""].join("\n");
  } catch (error) {
    throw error instanceof YAMLException ? new Rejection(error) : error;
  }
}

await serve({
  name: "js-yaml",
  version: "5.6.1",
  methods: { "yaml.events": events },
});
