import { z } from 'zod';

const Days = z.coerce.number().min(1).optional();

export const OperationsSettings = z.object({
  /** Requests in flight, beyond which the answer is 503. An upload holds a socket and a file. */
  VTS_MAX_REQUESTS: z.coerce.number().int().positive().default(1000),
  /** How long a client may stall. A VTS host itself gives up after 60. */
  VTS_CLIENT_TIMEOUT_SECONDS: z.coerce.number().positive().max(3600).default(60),
  /** How long runs of each type stay after their upload was received. Unset, they stay for good. */
  VTS_KEEP_PRESUBMIT_DAYS: Days,
  VTS_KEEP_POSTSUBMIT_DAYS: Days,
  VTS_KEEP_LOCAL_DAYS: Days,
  /** How long logs and screenshots stay after they were received. Unset, as long as their run. */
  VTS_KEEP_EVIDENCE_DAYS: Days,
  /** How often what nothing uses is deleted. Each platform has its own default. */
  VTS_COLLECT_EVERY_DAYS: Days,
});
