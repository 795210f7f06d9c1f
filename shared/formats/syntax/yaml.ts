import {
  defineMappingTag,
  defineScalarTag,
  defineSequenceTag,
  FAILSAFE_SCHEMA,
  load,
  mapTag,
  nullCoreTag,
  seqTag,
  YAMLException,
} from 'js-yaml';
import { messageOf } from '../../model/errors';
import { LIMITS } from '../../model/limits';
import { type TextFile } from '../format';
import { invalidFile, located } from '../refusal';
import { asObject, type JsonObject } from './json';
import { linesOf, MAX_LINE_CHARACTERS } from './lines';

/** Parsing takes up to a hundred times a document's size in memory. */
const MAX_DOCUMENT_CHARACTERS = MAX_LINE_CHARACTERS / 2;
/** An alias shares its anchor's value and copies nothing, but whoever reads the values meets it each time. */
const MAX_ALIASES = 1000;
const MARKER = /^(?:---|\.\.\.)(?:\s|$)/;
/** Every scalar is text or null. Tags such as `!!binary` and `!!python/tuple` are ignored. */
const SCHEMA = FAILSAFE_SCHEMA.withTags(
  nullCoreTag,
  defineScalarTag('', { matchByTagPrefix: true, resolve: (text) => text, identify: () => false }),
  defineSequenceTag('', { ...seqTag, matchByTagPrefix: true }),
  defineMappingTag('', { ...mapTag, matchByTagPrefix: true }),
);

/** Throws if the text is not one YAML document. */
export function parseYaml(text: string): JsonObject {
  return asObject(load(text, { schema: SCHEMA, json: true, maxAliases: MAX_ALIASES, maxDepth: LIMITS.nestingLevels }));
}

export interface YamlHandler {
  /** A document with such a line is handed over as that line alone, and may be of any size. */
  unparsed: RegExp;
  onDocument(document: JsonObject): void;
}

/** Hands over a stream's documents one at a time. Returns whether the file ends in a part of one, which is left out. */
export async function readYaml(file: TextFile, { unparsed, onDocument }: YamlHandler): Promise<{ isCut: boolean }> {
  let text = '';
  let firstLine = 0;
  let isShortened = false;

  function parse(): JsonObject {
    if (text.length > MAX_DOCUMENT_CHARACTERS) {
      throw invalidFile(file.name, 'A YAML document is longer than the limit of 2 MiB.', firstLine);
    }
    try {
      return parseYaml(text);
    } catch (error) {
      const { reason, mark } = error instanceof YAMLException ? error : { reason: messageOf(error), mark: undefined };
      throw invalidFile(file.name, `The YAML is malformed: ${reason.slice(0, 200)}.`, firstLine + (mark?.line ?? 0));
    }
  }

  function close(): void {
    if (text) {
      const document = parse();
      try {
        onDocument(document);
      } catch (error) {
        throw located(error, file.name, firstLine);
      }
    }
    text = '';
    isShortened = false;
  }

  function read(line: string, number: number): void {
    if (MARKER.test(line)) close();
    if (!text) {
      if (/^(\.\.\.|%|\s*(#|$))/.test(line)) return;
      firstLine = number;
    }
    if (unparsed.test(line)) [text, isShortened] = [line, true];
    if (!isShortened && text.length <= MAX_DOCUMENT_CHARACTERS) text += `${line}\n`;
  }

  for await (const { lines, first } of linesOf(file.pieces)) lines.forEach((line, at) => read(line, first + at));
  try {
    if (text && text.length <= MAX_DOCUMENT_CHARACTERS) parse();
  } catch {
    return { isCut: true };
  }
  close();
  return { isCut: false };
}
