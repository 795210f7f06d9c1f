const KIB = 1024;
const MIB = 1024 * KIB;

/** Past one of these the answer is a refusal that names it. Only failure text and evidence are cut instead. */
export const LIMITS = {
  /** As sent, and again as unpacked. */
  uploadBytes: 2048 * MIB,
  /** What one request carries on Google Cloud, and so the size of a host's report. */
  requestBytes: 32_000_000,
  casesInRun: 5_000_000,
  casesInUpload: 10_000_000,
  modulesInUpload: 10_000,
  abisInUpload: 100,
  /** The results of one name in a run, which are all in memory while they are folded. */
  resultsOfName: 100_000,
  bytesOfName: 64 * MIB,
  caseNameBytes: 16 * KIB,
  moduleNameBytes: 1000,
  /** Characters in a branch, target, build, host and the like. */
  labelLength: 1000,
  devicesInRun: 1000,
  failureTextBytes: 64 * KIB,
  /** Evidence past these is left out, with a warning. Each is for one upload, but `mediaBytes` for one file. */
  failuresWithEvidence: 10_000,
  outputCharacters: 64 * MIB,
  mediaBytes: 16 * MIB,
  /** As they lie on the host. A zip of them fits an upload, even if they are compressed already. */
  logBytesSent: 2000 * MIB,
  /** Unpacked. A log counts each time that it is read, which is up to three times. */
  logBytesRead: 8192 * MIB,
  nestingLevels: 200,
  /** Besides `default`. */
  projects: 100,
  /** Groups and addresses with a role, in one project. */
  grants: 1000,
  pageItems: 1000,
  pageBytes: 4_000_000,
} as const;
