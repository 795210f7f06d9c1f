import { resolve } from 'node:path';
import { Command, Option } from 'commander';
import { Problem } from '../../shared/model/errors';
import { ProjectName } from '../../shared/model/projects';
import { readEnvironment, Settings } from '../../shared/model/settings';
import type { Ports } from '../../shared/platform/ports';
import { type Deployment, deploymentOptions, inCloud } from '../deployment';
import { dataOption, examples, parsedBy } from '../options';
import type { Inventory } from '../transfer/objects';

function report({ uploadCount, queued }: Inventory, target: string, project?: string): void {
  const uploads = `${uploadCount.toLocaleString('en')} ${uploadCount === 1 ? 'upload' : 'uploads'}`;
  console.error(
    `Copied the ${project ? `project ${project}` : 'lab'}, with ${uploads}${queued.length > 0 ? ` (${queued.length} queued)` : ''}, to ${target}.`,
  );
}

async function copyFolder(source: string, target: string): Promise<void> {
  const { copyDataFolder } = await import('../transfer/folders');
  report(await copyDataFolder(source, target), resolve(target));
}

const backupCommand = new Command('backup')
  .description('copy the data folder as it is at one moment, even while it is served')
  .argument('<folder>', 'a new or empty folder for the backup')
  .addOption(dataOption())
  .addHelpText('after', examples('backup /mnt/backups/vts-monday --data /var/lib/vts-dashboard'))
  .action((folder: string, { data }: { data: string }) => copyFolder(data, folder));

const restoreCommand = new Command('restore')
  .description('check a backup, and copy it to a new or empty data folder')
  .argument('<folder>', 'the backup')
  .addOption(dataOption())
  .addHelpText('after', examples('restore /mnt/backups/vts-monday --data /var/lib/vts-dashboard'))
  .action((folder: string, { data }: { data: string }) => copyFolder(folder, data));

type Options = Deployment & { data?: string; only?: string; as?: string };

function moveCommand(name: string, projectOption: Option): Command {
  const command = new Command(name).addHelpText(
    'after',
    examples(
      `${name} ./vts-data --project my-lab`,
      `${name} ./acme ${projectOption.long} acme --data /var/lib/vts-dashboard`,
    ),
  );
  for (const option of deploymentOptions()) command.addOption(option);
  return command
    .addOption(projectOption.argParser(parsedBy(ProjectName)))
    .option('--data <folder>', `with ${projectOption.long}, the lab is this data folder, and not on Google Cloud`);
}

/** The lab that the options name. */
async function inLab(options: Options, work: (lab: Ports) => Promise<void>): Promise<void> {
  if (options.data === undefined) {
    if (!options.project) throw new Problem(400, "Name the lab's Google Cloud project with --project.");
    return inCloud(options, work);
  }
  if (!options.only && !options.as) throw new Problem(400, 'To copy a whole data folder, use `backup` or `restore`.');
  const { requireDataFolder } = await import('../../shared/platform/embedded/data-folder');
  const { openCurrentFolder } = await import('../migrate');
  requireDataFolder(options.data);
  const lab = await openCurrentFolder(options.data, readEnvironment(Settings, process.env));
  await work(lab).finally(lab.close);
}

const exportCommand = moveCommand(
  'export',
  new Option('--only <name>', "one of the lab's projects, other than default"),
)
  .description(
    'copy a lab on Google Cloud, or one project of any lab, to a data folder, which `serve` and `import` take',
  )
  .argument('<folder>', 'a new or empty folder')
  .action(async (folder: string, options: Options) => {
    const { exportLab } = await import('../transfer/cloud');
    const { exportProject } = await import('../transfer/project');
    const { only, data } = options;
    await inLab(options, async (lab) => {
      report(await (only ? exportProject(lab, only, folder, data) : exportLab(lab, folder)), resolve(folder), only);
    });
  });

const importCommand = moveCommand('import', new Option('--as <name>', 'add it to the lab as a new project'))
  .description('copy a data folder or a backup to a new deployment on Google Cloud, or to any lab as a project')
  .argument('<folder>', 'a data folder that is not being served')
  .action(async (folder: string, options: Options) => {
    const { importLab } = await import('../transfer/cloud');
    const { importProject } = await import('../transfer/project');
    const { as: name, data, project } = options;
    await inLab(options, async (lab) => {
      report(
        await (name ? importProject(lab, name, folder, data) : importLab(folder, lab)),
        data ? resolve(data) : project,
        name,
      );
    });
  });

export const transferCommands = [backupCommand, restoreCommand, exportCommand, importCommand];
