// Checks each border between pieces against all the values, outliers included, and finds its build.
import { mean } from 'simple-statistics';
import { ascending } from '../spread';
import { OUTLIER } from './candidates';
import { typicalNoise } from './noise';
import type { Piece } from './pieces';

/** A level that held for fewer builds is a blip, or not yet confirmed. */
const MIN_LEVEL_BUILDS = 3;
/** On each side of a border, the builds that give its level. */
const NEAR_BUILDS = 30;
/** In standard deviations. Below it, two pieces meet in a bend or a change of noise. */
const MIN_JUMP = 1.5;
const MIN_JUMP_ON_SLOPE = 2;
/** This much of a jump must show in the builds right beside it, which a curve's does not. */
const MIN_SUDDEN_SHARE = 0.4;
const ADJACENT_BUILDS = 7;
/** The accepted chance that a series has a streak of stray values which passes for a level. */
const STREAK_CHANCE = 0.005;
/** How many builds a border may move when it is placed. */
const REACH = 6;
/** A margin below that of any streak. */
const REJECTED = -1000;

export interface Step {
  /** The first at the new level. */
  index: number;
  before: number;
  after: number;
}

interface Border extends Step {
  noise: number;
  isJump: boolean;
  /** Below 0, the shorter side could be a streak. */
  margin: number;
}

interface Series {
  values: readonly number[];
  noise: number;
  outlierShare: number;
}

export function confirmSteps(series: Series, found: readonly Piece[]): Step[] {
  const pieces = [...found];
  const borderAt = (at: number) => measureBorder(series, pieces[at]!, pieces[at + 1]!);
  const borders = pieces.slice(1).map((_, at) => borderAt(at));
  for (;;) {
    const weakest = borders.reduce((least, { margin }, at) => (margin < borders[least]!.margin ? at : least), 0);
    if (!(borders[weakest] && borders[weakest].margin < 0)) break;
    pieces.splice(weakest, 2, join(pieces[weakest]!, pieces[weakest + 1]!));
    borders.splice(weakest, 1);
    for (const at of [weakest - 1, weakest]) if (borders[at]) borders[at] = borderAt(at);
  }
  return borders.flatMap((border, at) => {
    const { before, after, isJump } = border;
    return isJump ? [{ index: place(series.values, border, pieces[at]!, pieces[at + 1]!), before, after }] : [];
  });
}

const lengthOf = ({ start, end }: Piece) => end - start;

function join(left: Piece, right: Piece): Piece {
  return { start: left.start, end: right.end, slope: (lengthOf(left) > lengthOf(right) ? left : right).slope };
}

/** The mean of the middle half: nearly as robust as the median, and it does not jump between a coarse clock's ticks. */
function levelOf(values: readonly number[]): number {
  const trimmed = Math.round(values.length / 4 - 0.01);
  return mean([...ascending(values).subarray(trimmed, values.length - trimmed)]);
}

function measureBorder(series: Series, left: Piece, right: Piece): Border {
  const { values, outlierShare } = series;
  const index = right.start;
  const withoutSlope = ({ start, end, slope }: Piece) =>
    values.slice(start, end).map((value, at) => value - slope * (start + at - index + 0.5));
  const [earlier, later] = [withoutSlope(left), withoutSlope(right)];
  const near = [earlier.slice(-NEAR_BUILDS), later.slice(0, NEAR_BUILDS)] as const;
  const [before, after] = [levelOf(near[0]), levelOf(near[1])];
  const noise =
    typicalNoise([...near[0].map((value) => value - before), ...near[1].map((value) => value - after)]) || series.noise;
  const step = { index, before, after, noise };
  const leastJump = (left.slope || right.slope ? MIN_JUMP_ON_SLOPE : MIN_JUMP) * noise;
  const border = { ...step, isJump: Math.abs(after - before) > leastJump && isSudden(step, earlier, later) };
  const shortest = Math.min(earlier.length, later.length);

  // The smaller of a blip's two jumps goes first, which joins it to the level that it is nearer to.
  if (shortest < MIN_LEVEL_BUILDS) return { ...border, margin: REJECTED - 1 / (1 + Math.abs(after - before)) };
  if (!border.isJump) return { ...border, margin: left.slope || right.slope ? 0 : REJECTED };

  const [short, long, own, other] =
    earlier.length === shortest ? [earlier, later, before, after] : [later, earlier, after, before];
  const share = (side: number[]) =>
    side.filter((value) => Math.abs(value - own) < Math.abs(value - other)).length / side.length;
  const surprise = shortest * divergence(share(short), Math.max(share(long), outlierShare / 2));
  return { ...border, margin: surprise - Math.log(values.length / STREAK_CHANCE) };
}

function isSudden({ before, after, noise }: Step & { noise: number }, earlier: number[], later: number[]): boolean {
  // Outliers can be a large part of so few builds, so they count only as far as the two levels go.
  const [low, high] = [Math.min(before, after) - 2 * noise, Math.max(before, after) + 2 * noise];
  const level = (side: number[]) => levelOf(side.map((value) => Math.min(Math.max(value, low), high)));
  return (
    (level(later.slice(0, ADJACENT_BUILDS)) - level(earlier.slice(-ADJACENT_BUILDS))) / (after - before) >
    MIN_SUDDEN_SHARE
  );
}

/** Kullback-Leibler: the log of how unlikely it is, for each build, to see a share `seen` where `usual` is the rule. */
function divergence(seen: number, usual: number): number {
  if (seen <= usual) return 0;
  return seen * Math.log(seen / usual) + (seen < 1 ? (1 - seen) * Math.log((1 - seen) / (1 - usual)) : 0);
}

/** The median of where the step could be, weighted by likelihood. */
function place(values: readonly number[], { index, before, after, noise }: Border, left: Piece, right: Piece): number {
  const reach = (piece: Piece) => Math.min(REACH, Math.floor((lengthOf(piece) - 1) / 2));
  const first = index - reach(left);
  const scale = Math.max(noise, Math.abs(after - before) / 100);
  const misfit = (at: number, level: number, { slope }: Piece) =>
    Math.min(((values[at]! - level - slope * (at - index + 0.5)) / scale) ** 2, OUTLIER ** 2) / 2;
  const weights = [1];
  for (let at = first; at < index + reach(right); at++) {
    weights.push(weights.at(-1)! * Math.exp(misfit(at, after, right) - misfit(at, before, left)));
  }
  let remaining = weights.reduce((sum, weight) => sum + weight) / 2;
  return first + weights.findIndex((weight) => (remaining -= weight) <= 0);
}
