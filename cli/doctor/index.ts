import { messageOf } from '../../shared/model/errors';
import { address, dashboard, signIn } from './access';
import { failed, type Check, type Examination, type Finding } from './check';
import { doubledSlash, moduleNames } from './paths';
import { job, mail, queue, signedUpload } from './pipeline';

/** If one of these fails, every later check would fail for the same cause. */
const PRECONDITIONS = [address, signIn];
const CHECKS = [...PRECONDITIONS, dashboard, doubledSlash, moduleNames, queue, signedUpload, job, mail];

/** Runs the checks in turn. */
export async function* examine(examination: Examination): AsyncGenerator<Finding & Pick<Check, 'name'>> {
  for (const check of CHECKS) {
    const finding = await check.run(examination).catch((error: unknown) => failed(describe(error), check.advice));
    yield { name: check.name, ...finding };
    if (finding.status === 'failed' && PRECONDITIONS.includes(check)) return;
  }
}

/** Fetch says only "fetch failed", and gives the reason as the cause. */
function describe(error: unknown): string {
  const isNetworkFault = error instanceof TypeError && error.cause !== undefined;
  return isNetworkFault ? `There is no connection: ${messageOf(error.cause) || 'it was refused'}.` : messageOf(error);
}
