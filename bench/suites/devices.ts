// Scores the rule of suspect devices on simulated labs, each with one device that goes bad.
import { SCHEDULES, scoreLabs } from '../../testing/inputs/planted-devices';
import type { Report } from '../harness/report';

export default async function devices(report: Report): Promise<void> {
  const count = report.sized(5, 150, 1000);
  const rows = Object.entries(SCHEDULES).map(([name, schedule]) => {
    // The rule was tuned on the seeds `tuning 0` to `tuning 79`.
    const seeds = Array.from({ length: count }, (_, at) => `${name} ${at}`);
    const { planted, found, everFound, good, accused } = scoreLabs(seeds, schedule);
    return {
      Schedule: name,
      'Bad devices': planted,
      'Found within 5 runs, %': (100 * found) / planted,
      'Ever found, %': (100 * everFound) / planted,
      'Good devices': good,
      'Ever accused, %': (100 * accused) / good,
    };
  });
  report.table(`For each schedule, ${count} labs.`, rows);
  const work = 'Suspect devices, the worst schedule';
  report.atLeast(work, Math.min(...rows.map((row) => row['Found within 5 runs, %'])), 95, 'in 100 found within 5 runs');
  report.atMost(work, Math.max(...rows.map((row) => row['Ever accused, %'])), 1, 'good devices in 100 accused');
}
