import { statSync } from 'node:fs';
import { Command, Option } from 'commander';
import { z } from 'zod';
import { Problem } from '../../shared/model/errors';
import { UploadParameters } from '../../shared/model/upload';
import { connectionOf, examples, parsedBy, withServerAddress, type ServerAddress } from '../options';

type Options = ServerAddress &
  UploadParameters & { together?: boolean; watch?: boolean; interval: number; json?: boolean; timeout: number };

const seconds = parsedBy(z.coerce.number().positive());

export const uploadCommand = withServerAddress(new Command('upload'))
  .description('send result files or folders, wait for the outcome and print it')
  .argument(
    '<paths...>',
    'each is one upload; a folder is sent as one zip or, if it has several Tradefed results, one each',
  )
  .option('--together', 'send all the paths as one upload, so that results and coverage land on one run')
  .addOption(
    new Option('--watch', 'go on to send each Tradefed result in the folders once it is finished').conflicts(
      'together',
    ),
  )
  .option('--interval <seconds>', 'how often --watch looks', seconds, 5)
  .option('--json', "print each upload's record as a line of JSON")
  .option('--timeout <seconds>', 'how long to wait for each outcome', seconds, 1800)
  .addHelpText(
    'after',
    examples(
      'upload android-cts/results/2026.03.07_08.49.59.zip --branch main',
      'upload android-cts --branch main --watch',
      'upload --together junit.xml lcov.info --module libfoo --build 5341207',
    ),
  )
  .action(uploadAll);

for (const [name, schema] of Object.entries(UploadParameters.shape)) {
  const flag = name.replace(/[A-Z]/g, (capital) => `-${capital.toLowerCase()}`);
  // As in the API, an empty value counts as absent.
  uploadCommand.option(`--${flag} <value>`, schema.unwrap().description!, (value) => value && parsedBy(schema)(value));
}

async function uploadAll(paths: string[], options: Options): Promise<void> {
  const { url, token, together, watch, interval, json, timeout, ...given } = options;
  const parameters = Object.fromEntries(Object.entries(given).filter(([, value]) => value));
  const sending = { connection: connectionOf(options), parameters, json, timeout };
  const missing = paths.find((path) => !statSync(path, { throwIfNoEntry: false }));
  if (missing !== undefined) throw new Problem(400, `There is no file or folder ${missing}.`);
  const isFolder = (path: string) => statSync(path).isDirectory();

  if (watch) {
    if (!paths.every(isFolder)) throw new Problem(400, '--watch takes folders only.');
    return (await import('../upload/history')).watchHistory(sending, paths, interval);
  }
  const { deliver } = await import('../upload/send');
  if (together) return void (await deliver(sending, { label: paths.join(', '), paths }));
  for (const path of paths) {
    const tree = isFolder(path) && (await (await import('../upload/result-tree')).readTree(path));
    if (tree && tree.results.length > 1) await (await import('../upload/history')).sendHistory(sending, path, tree);
    else await deliver(sending, { label: path, paths: [path], result: tree ? tree.results[0]?.path : path });
  }
}
