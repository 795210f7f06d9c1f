#!/usr/bin/env node
import { Command } from 'commander';
import { description, version } from '../package.json';
import { Problem } from '../shared/model/errors';
import { compareCommand } from './commands/compare';
import { deleteCommand } from './commands/delete';
import { doctorCommand } from './commands/doctor';
import { gateCommand } from './commands/gate';
import { readyCommand } from './commands/ready';
import { rebuildCommand } from './commands/rebuild';
import { serveCommand } from './commands/serve';
import { statusCommand } from './commands/status';
import { tokenCommand } from './commands/token';
import { transferCommands } from './commands/transfer';
import { uploadCommand } from './commands/upload';
import { misspeltSettings } from './misspelt-settings';
import { examples } from './options';
import { printable } from './terminal';

const COMMANDS: Command[] = [
  serveCommand,
  uploadCommand,
  tokenCommand,
  statusCommand,
  readyCommand,
  compareCommand,
  gateCommand,
  deleteCommand,
  doctorCommand,
  ...transferCommands,
  rebuildCommand,
];

const program = new Command('vts-dashboard').description(description).version(version);
program.addHelpText('after', examples('serve', 'upload test_result.xml', 'help upload'));
for (const command of COMMANDS) program.addCommand(command.showHelpAfterError('Add --help to see the options.'));

for (const line of misspeltSettings(program, process.env)) console.error(`vts-dashboard: ${line}`);

try {
  await program.parseAsync();
} catch (error) {
  // A fault with a code is the machine's, such as a folder that may not be written, and its message says so.
  const isExpected = error instanceof Problem || (error instanceof Error && 'code' in error);
  console.error(isExpected ? `vts-dashboard: ${printable(error.message)}` : error);
  process.exit(1);
}
