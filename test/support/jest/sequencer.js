import { readFileSync } from 'node:fs';
import Sequencer from '@jest/test-sequencer';

/** A legacy database takes one write a second a group, so a test on one can wait for a minute. */
const waitsLong = ({ path }) => /\blegacy\b/.test(readFileSync(path, 'utf8'));

/** Starts the files that mostly wait first, so that the others compute meanwhile. In a new checkout, Jest goes by size. */
export default class extends Sequencer {
  sort(tests) {
    return super.sort(tests).sort((one, other) => waitsLong(other) - waitsLong(one));
  }
}
