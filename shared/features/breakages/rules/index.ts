export { isBrokenAfter } from './case-record';
