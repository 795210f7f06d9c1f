import { z } from 'zod';
import { endpoint } from './endpoint';

export const JobOutcome = z.record(z.string(), z.number()).describe('How much each step did');
export type JobOutcome = z.infer<typeof JobOutcome>;

export const runAlerts = endpoint({
  method: 'post',
  path: '/api/v1/jobs/alerts',
  summary: 'Run the alert job now, and answer once no run that was pending is left',
  role: 'administrator',
  response: JobOutcome,
});

export const checkMail = endpoint({
  method: 'post',
  path: '/api/v1/jobs/mail-check',
  summary: 'Sign in to the mail server as the alert job does and, given an address, send it a test mail',
  role: 'administrator',
  body: z.strictObject({ to: z.email({ pattern: z.regexes.html5Email }).optional() }),
  response: z.object({
    status: z.enum(['ok', 'failed', 'off']).describe('`off`: no mail server is set'),
    error: z.string().optional(),
  }),
});
