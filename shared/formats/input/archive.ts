// What zip and tar have in common.
import { posix } from 'node:path';
import { invalidFile } from '../refusal';
import type { Bytes } from './bytes';

const MAX_MEMBERS = 200_000;
const MAX_NAMES_MIB = 32;

/** Members can be opened in any order, and more than once. */
export interface ArchiveMember {
  /** Relative, with forward slashes, and never with `..`. */
  path: string;
  archive: string;
  /** Equal for members with equal content. */
  checksum: string;
  open(): Bytes;
}

/** Keeps the listing of one archive within its limits. */
export class Listing {
  private entries = 0;
  private nameCharacters = 0;

  constructor(
    private readonly kind: 'zip' | 'tar',
    private readonly archive: string,
  ) {}

  checkCount(count: number): void {
    if (count <= MAX_MEMBERS) return;
    const limit = MAX_MEMBERS.toLocaleString('en');
    throw invalidFile(this.archive, `The ${this.kind} has more than the limit of ${limit} files.`);
  }

  /** Counts an entry, and returns its path. */
  add(name: string): string {
    this.checkCount(++this.entries);
    this.nameCharacters += name.length;
    if (this.nameCharacters > MAX_NAMES_MIB * 2 ** 20) {
      throw invalidFile(this.archive, `The names in the ${this.kind} are past the limit of ${MAX_NAMES_MIB} MiB.`);
    }
    return pathInside(name);
  }
}

/** Takes the archive as the root, above which no name can climb. */
export function pathInside(name: string): string {
  return posix.normalize(`/${name.replaceAll('\\', '/').replace(/^[a-z]:\//i, '')}`).slice(1);
}
