import type { z } from 'zod';
import { capitalize, formatCount, plural } from './format';

interface FieldFault {
  /** The field's name in the request. Undefined where the fault is in how the fields go together. */
  field?: string;
  /** For a list, which entry, from 1. */
  entry?: number;
  message: string;
}

/** Values that the server would refuse. */
export class InvalidFields extends Error {
  constructor(readonly faults: FieldFault[]) {
    super(describeFaults(faults));
  }
}

/** A sentence for each fault, which calls a field by its label where it has one. */
export function describeFaults(faults: FieldFault[], labelOf?: (field: string) => string | undefined): string {
  const sentences = faults.map(({ field, entry, message }) => {
    if (field === undefined) return `${capitalize(message)}.`;
    return `${labelOf?.(field) ?? capitalize(field)}${entry ? `, entry ${entry}` : ''}: ${message}.`;
  });
  return sentences.join(' ');
}

const FORMAT_NAMES: Record<string, string> = {
  url: 'an address such as https://example.com/path',
  email: 'an address such as name@example.com',
  datetime: 'a date',
};

function boundOf(origin: string, bound: number | bigint): string {
  if (origin === 'string') return plural(Number(bound), 'character');
  return origin === 'array' ? `${formatCount(Number(bound))} entries` : formatCount(Number(bound));
}

/** In place of zod's own messages, which speak of types. A message that a schema gives comes first. */
const plainWords: z.core.$ZodErrorMap = (issue) => {
  if (issue.input === undefined || issue.input === '') return 'fill this in';
  if (issue.code === 'too_small')
    return `enter ${issue.inclusive === false ? 'more than' : 'at least'} ${boundOf(issue.origin, issue.minimum)}`;
  if (issue.code === 'too_big')
    return `enter ${issue.inclusive === false ? 'less than' : 'at most'} ${boundOf(issue.origin, issue.maximum)}`;
  if (issue.code === 'invalid_value') return `choose one of ${issue.values.join(', ')}`;
  if (issue.code === 'invalid_type' && issue.expected === 'int') return 'enter a whole number';
  if (issue.code === 'invalid_format' && issue.format in FORMAT_NAMES) return `enter ${FORMAT_NAMES[issue.format]}`;
  return 'this value is not allowed';
};

/** Throws `InvalidFields` unless the schema, which the server checks with too, takes the values. */
export function checkFields<Schema extends z.ZodType>(schema: Schema, values: unknown): z.output<Schema> {
  const parsed = schema.safeParse(values, { error: plainWords });
  if (parsed.success) return parsed.data;
  throw new InvalidFields(
    parsed.error.issues.map(({ path: [field, index], message }) => ({
      field: field?.toString(),
      entry: typeof index === 'number' ? index + 1 : undefined,
      message,
    })),
  );
}
