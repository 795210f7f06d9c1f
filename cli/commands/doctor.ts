import { Command } from 'commander';
import { z } from 'zod';
import { connectionOf, examples, parsedBy, withServerAddress, type ServerAddress } from '../options';
import { printable } from '../terminal';

type Options = ServerAddress & { mailTo?: string; timeout: number; json?: boolean };

const LABELS = { ok: 'ok', skipped: 'unused', failed: 'FAILED' };
const [LABEL_WIDTH, NAME_WIDTH] = [8, 18];

export const doctorCommand = withServerAddress(new Command('doctor'))
  .description('check a running deployment as its users reach it, and say what to change; it needs an administrator')
  .option('--mail-to <address>', 'also send a test mail')
  .option('--timeout <seconds>', 'how long the test upload may be queued', parsedBy(z.coerce.number().positive()), 120)
  .option('--json', 'print each finding as a line of JSON')
  .addHelpText('after', examples('doctor', 'doctor --url https://vts.example.com --mail-to me@example.com'))
  .action(async (options: Options) => {
    const { examine } = await import('../doctor');
    const examination = { connection: connectionOf(options), timeoutSeconds: options.timeout, mailTo: options.mailTo };
    for await (const finding of examine(examination)) {
      const { status, name, detail, advice } = finding;
      if (status === 'failed') process.exitCode = 1;
      const lines = [LABELS[status].padEnd(LABEL_WIDTH) + name.padEnd(NAME_WIDTH) + printable(detail)];
      if (advice) lines.push(' '.repeat(LABEL_WIDTH + NAME_WIDTH) + advice);
      console.log(options.json ? JSON.stringify(finding) : lines.join('\n'));
    }
  });
