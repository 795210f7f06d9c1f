// How a command names a deployment on Google Cloud, and reaches its database and bucket.
import { Option } from 'commander';
import type { Ports } from '../shared/platform/ports';

export interface Deployment {
  project: string;
  database?: string;
  bucket?: string;
  topic: string;
}

/** The defaults are the names that the Terraform gives. */
export function deploymentOptions(): Option[] {
  return [
    new Option('--project <id>', 'the Google Cloud project').env('GOOGLE_CLOUD_PROJECT'),
    new Option('--database <name>', 'the database, if not the default one').env('VTS_DATABASE'),
    new Option('--bucket <name>', 'the raw uploads (default: <project>-vts-uploads)').env('VTS_BUCKET'),
    new Option('--topic <name>', 'the topic of uploads').env('VTS_TOPIC').default('vts-uploads'),
  ];
}

export async function inCloud(deployment: Deployment, work: (cloud: Ports) => Promise<void>): Promise<void> {
  const { project, database, bucket = `${project}-vts-uploads`, topic } = deployment;
  const { openGooglePorts } = await import('../shared/platform/google/ports');
  const names = { GOOGLE_CLOUD_PROJECT: project, VTS_DATABASE: database, VTS_BUCKET: bucket, VTS_TOPIC: topic };
  const cloud = openGooglePorts({ ...process.env, ...names });
  await work(cloud).finally(() => cloud.close());
}
