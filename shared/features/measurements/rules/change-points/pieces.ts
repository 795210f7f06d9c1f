// Keeps the stairs that neither a slope nor noise with a memory explains: the cheapest split into flat or sloped
// pieces, by penalised likelihood, under the model of noise that fits best.
import type { Staircase } from './candidates';
import { LineFit, type NoiseModel } from './line-fit';

const NOISE_MODELS: NoiseModel[] = [
  { memory: 0, lasting: 0, fresh: 1 },
  ...[0.3, 0.55, 0.75, 0.9, 0.99].map((memory) => ({ memory, lasting: 1, fresh: 0 })),
  // A level that wanders slowly below fresh noise, as a room's temperature makes it.
  ...[0.5, 2, 8].map((lasting) => ({ memory: 0.99, lasting, fresh: 1 })),
];
/** Costs are twice a negative log-likelihood. A step's grows with the number of places where it could be. */
const stepCost = (builds: number) => 7.5 + 2 * Math.log(builds);
/** Where steps are many, each is less of a surprise. A split is sought at each rebate, and then charged by its count. */
const REBATES = [0, 4, 8];
/** For a step that follows one in the same direction. Without it, an even staircase is cheaper as one slope. */
const STAIR_REBATE = 5;
const SLOPE_COST = 8;
const MEMORY_COST = 3;
/** A climb over fewer builds is no slow drift, and is reported as steps. */
const MIN_DRIFT_BUILDS = 20;
/** Each piece has its own variance, drawn towards that of the series as if by this many builds. */
const PRIOR_BUILDS = 12;

export interface Piece {
  start: number;
  end: number;
  /** Per build. */
  slope: number;
}

interface Split {
  cost: number;
  pieces: (Piece & { level: number })[];
}

export function choosePieces(values: readonly number[], noise: number, staircase: Staircase): Piece[] {
  const splits = NOISE_MODELS.flatMap((model) =>
    REBATES.map((rebate) => {
      const { cost, pieces } = cheapestSplit(values, noise, staircase, model, stepCost(values.length) - rebate);
      const charged = pieces.reduce((sum, _, at) => sum + rebate - 2 * Math.log(Math.max(at, 1)), cost);
      // A bend can pass for one stair, and noise with a memory for several.
      const stairs = model.lasting > 0 ? 0 : Math.max(countStairs(pieces) - 1, 0);
      return { pieces, cost: charged - STAIR_REBATE * stairs };
    }),
  );
  return splits.reduce((best, split) => (split.cost < best.cost ? split : best)).pieces;
}

/** The flat pieces that lie between a lower and a higher flat one. */
function countStairs(pieces: Split['pieces']): number {
  return pieces.slice(2).filter((next, at) => {
    const [last, own] = [pieces[at]!, pieces[at + 1]!];
    return !(last.slope || own.slope || next.slope) && (own.level - last.level) * (next.level - own.level) > 0;
  }).length;
}

function cheapestSplit(
  values: readonly number[],
  noise: number,
  { starts, isOutlier }: Staircase,
  model: NoiseModel,
  pieceCost: number,
): Split {
  const bounds = [...starts, values.length];
  const variance = noise ** 2 / (model.fresh + model.lasting * (1 - model.memory));
  const best: { cost: number; from: number; slope: number; level: number }[] = [
    { cost: model.lasting > 0 ? MEMORY_COST : 0, from: 0, slope: 0, level: 0 },
  ];
  starts.forEach((start, from) => {
    const fit = new LineFit(model);
    for (let to = from + 1; to < bounds.length; to++) {
      for (let at = bounds[to - 1]!; at < bounds[to]!; at++) if (!isOutlier[at]) fit.add(at - start, values[at]!);
      const { flatError, slopedError, slope, level } = fit.solve();
      const flat = errorCost(flatError, fit.count, variance);
      const sloped =
        fit.count < Math.min(MIN_DRIFT_BUILDS, 0.8 * values.length)
          ? Infinity
          : errorCost(slopedError, fit.count, variance) + SLOPE_COST;
      const cost = best[from]!.cost + pieceCost + fit.uncertainty + Math.min(flat, sloped);
      if (!best[to] || cost < best[to]!.cost) best[to] = { cost, from, level, slope: sloped < flat ? slope : 0 };
    }
  });
  const pieces: Split['pieces'] = [];
  for (let to = starts.length; to > 0; to = best[to]!.from) {
    const { from, slope, level } = best[to]!;
    pieces.unshift({ start: bounds[from]!, end: bounds[to]!, slope, level });
  }
  return { cost: best.at(-1)!.cost, pieces };
}

function errorCost(squaredError: number, count: number, variance: number): number {
  const builds = count + PRIOR_BUILDS;
  return builds * Math.log((squaredError + PRIOR_BUILDS * variance) / builds) - PRIOR_BUILDS * Math.log(variance);
}
