import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import { checkHostSamples } from '../uploads/host-samples';

const CLIENTS = {
  wget: (url, path) => ['wget', ['-q', '--no-proxy', '-O', '-', `${url}//api/datastore`, '--post-file', path]],
  curl: (url, path) => ['curl', ['-sf', '--noproxy', '*', '-d', `@${path}`, `${url}///api/datastore/below`]],
};

describe.each(Object.keys(CLIENTS))('reports that a host posts with %s', (client) => {
  checkHostSamples(async (url, path) => (await promisify(execFile)(...CLIENTS[client](url, path))).stdout);
});
