/** A Git project as a build had it. A build that names only a commit has one, at the path `.` and with no name. */
export interface PinnedProject {
  path: string;
  name: string;
  revision: string;
  /** Of its remote, as the manifest gives it, which may be relative. */
  fetch?: string;
}

export const COMMIT_ID = /^[0-9a-f]{7,64}$/i;
