export type { Withdrawal } from './withdrawal';
