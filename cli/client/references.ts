import { text } from 'node:stream/consumers';
import type { Command } from 'commander';
import { z } from 'zod';
import type { Connection } from '../../shared/model/api/client';
import { baseReferenceOf, CompareQuery, referenceOf } from '../../shared/model/api/compare';
import { Problem } from '../../shared/model/errors';
import { parsedBy, withServerAddress, type ServerAddress } from '../options';
import { formatOption, type Format } from '../report/document';
import { waitForOutcome } from './send';

export type CompareOptions = ServerAddress &
  Omit<CompareQuery, 'base' | 'head'> & { format: Format; performance?: boolean; timeout: number };

export const HEAD_HELP = 'a build ID, plan-run:ID, upload:ID, run:ID (with --module), or - to read `upload --json`';

/** Adds the options that `compare` and `gate` share. */
export function withCompareOptions(command: Command): Command {
  const { base, head, ...filters } = CompareQuery.shape;
  for (const [name, schema] of Object.entries(filters)) {
    command.option(`--${name.replace(/[A-Z]/g, (capital) => `-${capital.toLowerCase()}`)} <value>`, schema.description);
  }
  return withServerAddress(command)
    .addOption(formatOption())
    .option(
      '--timeout <seconds>',
      'how long to wait for a queued upload',
      parsedBy(z.coerce.number().positive()),
      1800,
    );
}

/** The query for what the user named. An upload that is still queued is waited for. */
export async function queryOf(connection: Connection, base: string, head: string, options: CompareOptions) {
  const { module, branch, target, abi, suite, brand, keys, baseBranch, baseTarget, timeout } = options;
  const references = {
    base: baseReferenceOf(requireId(base)),
    head: head === '-' ? await uploadsOnInput() : referenceOf(requireId(head)),
  };
  for (const reference of Object.values(references)) {
    const ids = /^upload:(.*)$/s.exec(reference)?.[1]!.split(',') ?? [];
    for (const id of ids) await waitForOutcome(connection, id, timeout);
  }
  return {
    ...references,
    module,
    branch,
    target,
    abi,
    suite,
    brand,
    keys,
    baseBranch,
    baseTarget,
  } satisfies CompareQuery;
}

function requireId(argument: string): string {
  // A variable that CI left unset must not fall back to some default.
  if (/^((build|plan-run|run|upload):)?$/.test(argument)) throw new Problem(400, `"${argument}" names no ID.`);
  return argument;
}

const UploadLine = z.union([z.object({ id: z.string() }), z.object({ error: z.string() })]);

async function uploadsOnInput(): Promise<string> {
  const lines = (await text(process.stdin)).trim().split('\n');
  const ids = lines.map(parseLine).map((upload) => {
    if ('id' in upload) return upload.id;
    throw new Problem(400, `A file was not uploaded. ${upload.error}`);
  });
  return `upload:${ids.join()}`;
}

function parseLine(line: string): z.infer<typeof UploadLine> {
  try {
    return UploadLine.parse(JSON.parse(line));
  } catch {
    throw new Problem(400, 'Expected the output of `vts-dashboard upload --json` on standard input.');
  }
}
