import { pino, type Logger } from 'pino';
import type { Settings } from '../model/settings';

const SEVERITIES: Record<string, string> = { trace: 'DEBUG', warn: 'WARNING', fatal: 'CRITICAL' };

/** One JSON object a line, with the field names that Cloud Logging reads. */
export function createLog({ VTS_LOG_LEVEL }: Settings): Logger {
  // A full disk or a closed pipe costs the lines that are logged meanwhile. With pino's own stream it would end the process.
  if (process.stdout.listenerCount('error') === 0) process.stdout.on('error', () => {});
  return pino(
    {
      level: VTS_LOG_LEVEL,
      base: undefined,
      messageKey: 'message',
      timestamp: pino.stdTimeFunctions.isoTime,
      formatters: { level: (label) => ({ severity: SEVERITIES[label] ?? label.toUpperCase() }) },
    },
    process.stdout,
  );
}
