import type { z } from 'zod';

/** Only the fields that an answer declares, so that a new stored field is never published by accident. */
export function pickFields<Schema extends z.ZodObject>(schema: Schema, value: z.infer<Schema>): z.infer<Schema> {
  return Object.fromEntries(Object.keys(schema.shape).map((field) => [field, value[field]])) as z.infer<Schema>;
}
