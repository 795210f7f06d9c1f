import { resolve } from 'node:path';
import { Command, Option } from 'commander';
import type { Ports } from '../../shared/platform/ports';
import { dataOption, examples } from '../options';
import type { Inventory } from '../transfer/objects';

function report({ uploadCount, queued }: Inventory, target: string): void {
  const uploads = `${uploadCount.toLocaleString('en')} ${uploadCount === 1 ? 'upload' : 'uploads'}`;
  console.error(
    `Copied the lab, with ${uploads}${queued.length > 0 ? ` (${queued.length} queued)` : ''}, to ${target}.`,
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

interface Deployment {
  project: string;
  database?: string;
  bucket?: string;
  topic: string;
}

/** The defaults are the names that the Terraform gives. */
function cloudCommand(name: string): Command {
  return new Command(name)
    .addOption(
      new Option('--project <id>', 'the Google Cloud project').env('GOOGLE_CLOUD_PROJECT').makeOptionMandatory(),
    )
    .addOption(new Option('--database <name>', 'the database, if not the default one').env('VTS_DATABASE'))
    .addOption(new Option('--bucket <name>', 'the raw uploads (default: <project>-vts-uploads)').env('VTS_BUCKET'))
    .addOption(new Option('--topic <name>', 'the topic of uploads').env('VTS_TOPIC').default('vts-uploads'))
    .addHelpText('after', examples(`${name} ./vts-data --project my-lab`));
}

async function inCloud(deployment: Deployment, work: (cloud: Ports) => Promise<void>): Promise<void> {
  const { project, database, bucket = `${project}-vts-uploads`, topic } = deployment;
  const { openGooglePorts } = await import('../../shared/platform/google/ports');
  const names = { GOOGLE_CLOUD_PROJECT: project, VTS_DATABASE: database, VTS_BUCKET: bucket, VTS_TOPIC: topic };
  const cloud = openGooglePorts({ ...process.env, ...names });
  await work(cloud).finally(() => cloud.close());
}

const exportCommand = cloudCommand('export')
  .description('copy a lab on Google Cloud to a data folder, which `serve` and `import` take')
  .argument('<folder>', 'a new or empty folder')
  .action(async (folder: string, deployment: Deployment) => {
    const { exportLab } = await import('../transfer/cloud');
    await inCloud(deployment, async (cloud) => report(await exportLab(cloud, folder), resolve(folder)));
  });

const importCommand = cloudCommand('import')
  .description('copy a data folder or a backup to a new deployment on Google Cloud')
  .argument('<folder>', 'a data folder that is not being served')
  .action(async (folder: string, deployment: Deployment) => {
    const { importLab } = await import('../transfer/cloud');
    await inCloud(deployment, async (cloud) => report(await importLab(folder, cloud), deployment.project));
  });

export const transferCommands = [backupCommand, restoreCommand, exportCommand, importCommand];
