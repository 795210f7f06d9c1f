import { InvalidUpload } from '../../model/errors';
import type { ProfilingPoint, RegressionMode } from '../../model/measurements';
import { type Attributes, type XmlHandler, XmlParser } from '../syntax/xml';
import { isPrivateName } from './private-values';

const MODE_OF_SCORE_TYPE = new Map<string | undefined, RegressionMode>([
  ['higher_better', 'decreasing'],
  ['lower_better', 'increasing'],
  ['neutral', 'disabled'],
  ['warning', 'disabled'],
]);
const DECIMAL = /^\s*-?\d+(\.\d+)?(e[+-]?\d+)?\s*$/i;

export interface Metric {
  name?: string;
  scoreType?: string;
  unit?: string;
  values: string[];
}

/** Nothing, if the metric holds no number: many hold a path or a flag. */
export function pointOf(testCase: string, { name, scoreType, unit, values }: Metric): ProfilingPoint | undefined {
  const numbers = values
    .filter((value) => DECIMAL.test(value))
    .map(Number)
    .filter(Number.isFinite);
  if (numbers.length === 0 || isPrivateName(name ?? '')) return undefined;
  return {
    name: name || 'score',
    case: testCase,
    type: 'unlabeled',
    regressionMode: MODE_OF_SCORE_TYPE.get(scoreType?.toLowerCase()) ?? 'unknown',
    xLabel: '',
    yLabel: unit === undefined || unit === 'none' ? '' : unit,
    options: [],
    labels: [],
    values: numbers,
  };
}

/** Reads the older form: `Metric` elements with `Value` children. Their `source` holds a line number, and is left out. */
export class ScoredMetrics implements XmlHandler {
  readonly metrics: Metric[] = [];

  open(name: string, { message, score_type: scoreType, score_unit: unit }: Attributes): boolean {
    if (name === 'Metric') this.metrics.push({ name: message, scoreType, unit, values: [] });
    return name === 'Value';
  }

  close(name: string, _depth: number, text: string): void {
    if (name === 'Value') this.metrics.at(-1)?.values.push(text);
  }
}

/** The older form as a document of its own, inside a newer metric. Nothing, if it is malformed. */
export function parseEmbeddedMetrics(xml: string): Metric[] | undefined {
  const handler = new ScoredMetrics();
  try {
    const parser = new XmlParser(handler);
    parser.write(xml);
    parser.end();
    return handler.metrics;
  } catch (error) {
    if (error instanceof InvalidUpload) return undefined;
    throw error;
  }
}
