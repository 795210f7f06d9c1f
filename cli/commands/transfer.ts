import { resolve } from 'node:path';
import { Command } from 'commander';
import { type Deployment, deploymentOptions, inCloud } from '../deployment';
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

function cloudCommand(name: string): Command {
  const command = new Command(name).addHelpText('after', examples(`${name} ./vts-data --project my-lab`));
  for (const option of deploymentOptions({ isRequired: true })) command.addOption(option);
  return command;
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
