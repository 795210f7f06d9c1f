import { IAP_AUDIENCE, startIdentity } from '../../testing/stand-ins/identity';
import { afterTests } from '../support/scratch';

export { HOST_CLIENT, IAP_AUDIENCE, ID_AUDIENCE, newKey } from '../../testing/stand-ins/identity';

/** Google's word on who is calling, and the settings of a server behind IAP that has an account in each role. */
export async function startGoogle() {
  const identity = await startIdentity();
  afterTests(identity.stop);
  const environment = {
    ...identity.environment,
    VTS_IAP_AUDIENCE: IAP_AUDIENCE,
    VTS_ADMINISTRATORS: 'Admin@example.com',
    VTS_UPLOADERS: 'ci@lab.iam.gserviceaccount.com',
    VTS_VIEWERS: '@example.com',
  };
  return { ...identity, environment };
}
