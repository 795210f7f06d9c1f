// The commands that copy a whole lab, to a backup and back and to Google Cloud and back, and the one that rebuilds it.
import { PRODUCTS } from '../../testing/inputs/year';
import { startCloud } from '../../testing/stand-ins';
import { labFolder, SMALL } from '../harness/labs';
import { runNode } from '../harness/processes';
import type { Report, Row } from '../harness/report';
import { scratchFolder, using } from '../harness/scratch';
import { PROGRAM } from '../harness/server';

function secondsOfCopies(data: string) {
  return using(startCloud(), async ({ environment: settings }) => {
    const run = async (...args: string[]) => (await runNode([PROGRAM, ...args], { settings })).ms / 1000;
    const [backup, restored] = [scratchFolder(), scratchFolder()];
    return {
      '`backup`': await run('backup', backup, '--data', data),
      '`restore`': await run('restore', backup, '--data', restored),
      '`rebuild`': await run('rebuild', '--data', restored),
      '`import`': await run('import', backup),
      '`export`': await run('export', scratchFolder()),
    };
  });
}

export default async function transfer(report: Report): Promise<void> {
  const rows: Row[] = [];
  for (const days of report.sized([SMALL.days], [SMALL.days, 60], [SMALL.days, 365])) {
    const seconds = await secondsOfCopies(await labFolder({ ...SMALL, days }));
    rows.push({ Days: days, Runs: days * SMALL.modules * PRODUCTS.length, ...seconds });
  }
  report.table("Seconds to copy or rebuild a lab, measured once. Google's services are the stand-ins.", rows);
}
