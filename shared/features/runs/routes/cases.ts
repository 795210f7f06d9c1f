import { route, type Route } from '../../../http/route';
import * as api from '../../../model/api/runs';
import { isCopied, resultOfCode, verdictOfCode } from '../../../model/case-code';
import { NotFound } from '../../../model/errors';
import { searchWords } from '../../../model/search';
import { cursorOf, offsetOf, toPage } from '../../../storage/paging';
import { DURATIONS, findCases, MESSAGES, RunCases, TRACES } from '../../cases';
import { requireRun } from '../store/test-run';

/** `positions` are in rising order. */
async function describeCases(cases: RunCases, positions: number[], withTraces: boolean): Promise<api.RunCase[]> {
  if (positions.length === 0) return [];
  const from = positions[0]!;
  const [names, codes, details] = await Promise.all([
    cases.namesAt(positions),
    cases.codes(from, positions.at(-1)! + 1),
    cases.detailsAt(positions, withTraces ? [MESSAGES, DURATIONS, TRACES] : [MESSAGES, DURATIONS]),
  ]);
  return positions.map((position, at) => {
    const code = codes[position - from]!;
    const outcome = { verdict: verdictOfCode(code), result: resultOfCode(code), copied: isCopied(code) || undefined };
    return { name: names[at]!, ...outcome, ...details[at] };
  });
}

export const caseRoutes: Route[] = [
  route(api.listCases, async ({ params, query }, { entities }) => {
    const { verdict, search, traces, limit, cursor } = query;
    const cases = new RunCases(entities, (await requireRun(entities, params.module, params.id)).cases);
    const filter = { verdicts: verdict && [verdict], words: searchWords(search) };
    const { positions, stoppedAt } = await findCases(cases, filter, offsetOf(cursor), limit + 1);
    const items = await describeCases(cases, positions.slice(0, limit), traces);
    const page = toPage(
      [...positions.keys()],
      limit,
      (at) => items[at]!,
      (at) => String(positions[at]! + 1),
    );
    return stoppedAt === undefined ? page : { nextCursor: cursorOf(String(stoppedAt)), ...page };
  }),

  route(api.getCase, async ({ params, query }, { entities }) => {
    const cases = new RunCases(entities, (await requireRun(entities, params.module, params.id)).cases);
    const position = await cases.positionOf(query.name);
    if (position === undefined) throw new NotFound('case in this run named', query.name);
    return (await describeCases(cases, [position], true))[0]!;
  }),
];
