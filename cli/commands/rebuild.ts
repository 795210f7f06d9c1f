import { Command } from 'commander';
import { Problem } from '../../shared/model/errors';
import { readEnvironment, Settings } from '../../shared/model/settings';
import type { Ports } from '../../shared/platform/ports';
import { type Deployment, deploymentOptions, inCloud } from '../deployment';
import { dataOption, examples } from '../options';
import { printable } from '../terminal';

async function rebuildLab(ports: Ports): Promise<void> {
  const { rebuild } = await import('../../shared/features/uploads');
  const { createServices } = await import('../../shared/storage/services');
  ports.log.level = 'warn';
  if (ports.project) console.error(`Project ${ports.project.name}:`);
  const unread = Object.entries(await rebuild(createServices(ports), (line) => console.error(`Rebuilding: ${line}`)));
  console.error('The runs are rebuilt. The next alert job works out the breakages and series from them.');
  for (const [id, reason] of unread) console.error(`Upload ${id} stays as it was: ${printable(reason)}`);
  if (unread.length > 0) process.exitCode = 1;
}

async function rebuildFolder(folder: string): Promise<void> {
  const { projectFolder, requireDataFolder } = await import('../../shared/platform/embedded/data-folder');
  const { migrateProjects, openCurrentFolder, requireRoom } = await import('../migrate');
  requireDataFolder(folder);
  const ports = await openCurrentFolder(folder, readEnvironment(Settings, process.env));
  try {
    requireRoom(folder, 'Rebuilding');
    await rebuildLab(ports);
    for (const each of await migrateProjects(ports, folder)) {
      requireRoom(projectFolder(folder, each.project!.id), 'Rebuilding');
      await rebuildLab(each);
    }
  } finally {
    ports.close();
  }
}

async function rebuildDeployment(cloud: Ports): Promise<void> {
  const { getFormat, requireWhole } = await import('../../shared/storage/format');
  const { FORMAT_VERSION } = await import('../../shared/platform/format-version');
  const format = await getFormat(cloud.entities);
  // A project that was never opened has none.
  if (!format && cloud.project) return;
  if (!format) throw new Problem(404, 'That database holds no lab. Check the project and the name of the database.');
  requireWhole(format);
  if (format.version < FORMAT_VERSION || format.migration) {
    throw new Problem(
      409,
      'That lab has an older format. Deploy this release, and wait until it has migrated the data.',
    );
  }
  await rebuildLab(cloud);
  if (cloud.project) return;
  const { allProjects, portsOfProject } = await import('../../shared/features/projects');
  for (const project of await allProjects(cloud.entities)) await rebuildDeployment(portsOfProject(cloud, project));
}

export const rebuildCommand = deploymentOptions()
  .reduce((command, option) => command.addOption(option), new Command('rebuild').addOption(dataOption()))
  .description('derive everything again from the raw uploads, in a data folder or, with --project, on Google Cloud')
  .addHelpText('after', examples('rebuild --data /var/lib/vts-dashboard', 'rebuild --project my-lab'))
  .action(({ data, ...deployment }: Deployment & { data: string }, command: Command) =>
    // GOOGLE_CLOUD_PROJECT may be set for other programs, so it alone never chooses the cloud.
    command.getOptionValueSource('project') === 'cli' ? inCloud(deployment, rebuildDeployment) : rebuildFolder(data),
  );
