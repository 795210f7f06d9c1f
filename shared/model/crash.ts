import { z } from 'zod';

export const Crash = z.object({
  kind: z.enum(['java', 'native', 'anr', 'watchdog', 'low-memory', 'reboot']),
  process: z.string().optional(),
  summary: z.string().describe('The exception, the signal or the reason'),
  signature: z.string().describe('What stays the same when it happens again'),
  frames: z.array(z.string()).describe('Innermost first: a Java method, or a library and its function'),
  line: z.int().optional().describe("Where it begins in the log, from 1. Absent if it is from the failure's text."),
  isBackground: z.boolean().optional().describe('Its process also crashes during tests that pass, so it is not blamed'),
});
export type Crash = z.infer<typeof Crash>;

/** How a stored message names its crash. */
export const CRASH_LINE = /^Crash signature: .+/m;
