// One failure's evidence, as it is stored.
import type { Crash } from '../../../model/crash';

export interface StoredLog {
  name: string;
  /** The block that lists its blocks of text. */
  block: string;
  lineCount: number;
  /** It is the failure's own, and not a whole file that others share. */
  isOwn: boolean;
}

export type StoredFile = { name: string } & ({ block: string; type: string } | { url: string });

export interface CaseEvidence {
  /** The one to open on comes first. */
  logs: StoredLog[];
  /** Those of the first log. */
  crashes: Pick<Crash, 'kind' | 'process' | 'summary' | 'signature' | 'frames' | 'line' | 'isBackground'>[];
  files: StoredFile[];
  serial?: string;
  /** The name of the logs' folder, which sorts in the order of the attempts. */
  stamp?: string;
  isCarried?: boolean;
}

export function hasOwnLog(evidence: CaseEvidence | undefined): boolean {
  return evidence?.logs[0]?.isOwn === true;
}

/**
 * A retry's logcat says nothing of a failure that it only carried over. So what is the failure's own comes first, and
 * only then the later attempt. The links of the report itself stay in either case.
 */
export function mergeEvidence(known: CaseEvidence | undefined, added: CaseEvidence): CaseEvidence {
  if (!known) return added;
  const rankOf = (each: CaseEvidence) =>
    (hasOwnLog(each) ? 4 : 0) + (each.files.some((file) => 'block' in file) ? 2 : 0) + Math.sign(each.logs.length);
  const isLater = known.isCarried === added.isCarried ? (added.stamp ?? '') >= (known.stamp ?? '') : !added.isCarried;
  const [best, other] = (rankOf(added) - rankOf(known) || (isLater ? 1 : -1)) > 0 ? [added, known] : [known, added];
  const isNewLink = (file: StoredFile) => 'url' in file && !best.files.some(({ name }) => name === file.name);
  return { ...best, files: [...best.files, ...(other.isCarried ? [] : other.files.filter(isNewLink))] };
}
