// Scores the alert job beside AOSP's rule and TestGrid's, on the same simulated histories. Our side is the product
// itself: each run is stored, the job runs, and its notifications are read back.
import assert from 'node:assert/strict';
import { mean } from 'simple-statistics';
import { updateModules } from '../../shared/features/breakages/step';
import { listNotifications } from '../../shared/features/notifications/store/notification';
import { counted } from '../../shared/model/wording';
import { createServices, type Services } from '../../shared/storage/services';
import {
  breakageAt,
  labHistory,
  TARGETS,
  type LabRun,
  type PlantedCase,
  BUILDS,
} from '../../testing/inputs/planted-breakages';
import { ingest, openServices } from '../harness/in-process';
import type { Report } from '../harness/report';

const FIRST_SEED = 101;
const WARM_UP_BUILDS = 30;
const GOALS = { AOSP: 50, TestGrid: 10 };

/** A case said to be newly failing, on the target of the run that has just arrived. */
interface Alarm {
  name: string;
  lastPassed?: number;
  firstFailed?: number;
}
type Rule = (run: LabRun) => Alarm[] | Promise<Alarm[]>;

function ours(services: Services, cases: PlantedCase[]): Rule {
  const seen = new Set<string>();
  return async ({ build, target, failing }) => {
    await ingest(services, `${build}-${target}`, (sink) => {
      const run = sink.openRun();
      for (const { name } of cases) run.addCase({ name, result: failing.has(name) ? 'fail' : 'pass' });
      run.close({ module: 'Module', startedAt: build * 86_400e6, devices: [{ target, build: String(build) }] });
    });
    await updateModules(services, Infinity);
    const fresh = (await listNotifications(services.entities, { limit: 10 })).items.filter(({ id }) => !seen.has(id));
    return fresh.flatMap((notice): Alarm[] => {
      seen.add(notice.id);
      if (notice.kind === 'failure-rate') return notice.rises.map((rise) => ({ name: rise.case }));
      assert.equal(notice.broken.length, notice.brokenTotal);
      return notice.broken.map(({ case: name, lastPassedBuild, firstFailedBuild }) => ({
        name,
        lastPassed: Number(lastPassedBuild),
        firstFailed: Number(firstFailedBuild),
      }));
    });
  };
}

/** One status for each of `groupOf`'s values. A run that started before the last one is never looked at. */
function aosp(groupOf: (run: LabRun) => string): Rule {
  const newest = new Map<string, LabRun>();
  return (run) => {
    const last = newest.get(groupOf(run));
    if (last && run.build < last.build) return [];
    newest.set(groupOf(run), run);
    return [...run.failing].filter((name) => !last?.failing.has(name)).map((name) => ({ name }));
  };
}

/** Each target is a tab, worked out afresh from its grid. Two failures open an alert, and one pass closes it. */
function testGrid(): Rule {
  const tabs = new Map(TARGETS.map((target) => [target, { columns: [] as LabRun[], open: [] as string[] }]));
  return (run) => {
    const tab = tabs.get(run.target)!;
    const wasOpen = tab.open;
    tab.columns = [...tab.columns, run].sort((left, right) => right.build - left.build);
    tab.open = [...tab.columns[0]!.failing].filter((name) => tab.columns[1]?.failing.has(name));
    return tab.open.filter((name) => !wasOpen.includes(name)).map((name) => ({ name }));
  };
}

class Score {
  /** The flake rate of the case of each false alarm. */
  falseAlarms: number[] = [];
  repeats = 0;
  steady = { planted: 0, atOnce: 0, rightRange: 0 };
  flaky = { planted: 0, delays: [] as number[] };

  /** A breakage counts as planted on a target once that target's newest build shows it. */
  async add(rule: Rule, { cases, runs }: ReturnType<typeof labHistory>): Promise<void> {
    const arrived = new Map(TARGETS.map((target) => [target, [] as number[]]));
    const shown = new Map<string, { since: number; isTold: boolean }>();
    for (const run of runs) {
      const alarms = await rule(run);
      const builds = arrived.get(run.target)!;
      builds.push(run.build);
      const newest = Math.max(...builds);
      if (newest <= WARM_UP_BUILDS) continue;
      for (const planted of cases) {
        const own = alarms.filter(({ name }) => name === planted.name);
        const breakage = breakageAt(planted, newest, run.target);
        if (!breakage) {
          this.falseAlarms.push(...own.map(() => planted.flakeRate));
          continue;
        }
        const key = `${planted.name} ${breakage.from} ${run.target}`;
        const isFirstSight = !shown.has(key);
        if (isFirstSight) shown.set(key, { since: newest, isTold: false });
        if (isFirstSight) (planted.flakeRate ? this.flaky : this.steady).planted++;
        const state = shown.get(key)!;
        for (const { lastPassed, firstFailed } of own) {
          if (state.isTold) this.repeats++;
          else if (planted.flakeRate) this.flaky.delays.push(newest - state.since);
          else if (isFirstSight) {
            this.steady.atOnce++;
            const before = Math.max(...builds.filter((build) => build < breakage.from));
            if (lastPassed === before && firstFailed === newest) this.steady.rightRange++;
          }
          state.isTold = true;
        }
      }
    }
  }

  row(ourFalseAlarms: number) {
    const { falseAlarms, repeats, steady, flaky } = this;
    return {
      'steady: told at once': `${steady.atOnce} of ${steady.planted}`,
      'right range': steady.rightRange || '',
      repeats,
      'flaky: told': `${flaky.delays.length} of ${flaky.planted}`,
      'builds late': mean(flaky.delays),
      'false alarms': falseAlarms.length,
      'at rates under 10%': falseAlarms.filter((rate) => rate < 0.1).length,
      'times ours': falseAlarms.length / ourFalseAlarms,
    };
  }
}

const PEERS: Record<string, () => Rule> = {
  AOSP: () => aosp(() => ''),
  'AOSP by target': () => aosp(({ target }) => target),
  TestGrid: testGrid,
};

async function scoreLab(report: Report, targets: readonly string[], seeds: number): Promise<void> {
  const own = new Score();
  const scores = new Map(Object.keys(PEERS).map((name) => [name, new Score()]));
  for (let seed = FIRST_SEED; seed < FIRST_SEED + seeds; seed++) {
    const { cases, runs } = labHistory(seed);
    const history = { cases, runs: runs.filter(({ target }) => targets.includes(target)) };
    const services = openServices();
    await own.add(ours(createServices(services), cases), history).finally(services.close);
    for (const [name, score] of scores) await score.add(PEERS[name]!(), history);
  }
  const { falseAlarms, steady, repeats } = own;
  const lab = counted(targets.length, 'target');
  report.table(
    `Over ${seeds} simulated histories of ${BUILDS} builds on ${lab}. The peers' rules are modelled ` +
      'here; their programs did not run.',
    [['vts-dashboard', own] as const, ...scores].map(([name, score]) => ({
      Rule: name,
      ...score.row(falseAlarms.length),
    })),
  );
  const faults = steady.planted - steady.rightRange + repeats;
  report.atMost(`Breakages told late, twice or with a wrong range, on ${lab}`, faults, 0, 'of those planted');
  for (const [name, goal] of Object.entries(GOALS)) {
    const ratio = scores.get(name)!.falseAlarms.length / falseAlarms.length;
    report.atLeast(`False alarms of ${name}'s rule, on ${lab}`, ratio, goal, 'times ours');
  }
}

export default async function alerts(report: Report): Promise<void> {
  const seeds = report.sized(1, 2, 10);
  await scoreLab(report, TARGETS, seeds);
  // Here a case's flakiness cannot be learnt from another variant.
  await scoreLab(report, TARGETS.slice(0, 1), seeds * 2);
}
