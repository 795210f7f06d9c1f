import type { Services } from './services';

/**
 * One part of the scheduled job. It starts nothing new after `deadline` (milliseconds since the epoch), leaves the rest
 * for the next job, and answers with how much it did. Two jobs may run at once.
 */
export type Step = (services: Services, deadline: number) => Promise<number>;
