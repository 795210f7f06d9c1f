// The one way in which pages follow the server: a small request that says whether anything is worth reading again.
import { useQuery } from '@tanstack/react-query';
import { getActivity, hasUncounted, type Activity } from '../../shared/model/api/activity';
import { call, queryClient } from './api';
import { useSession } from './session';

const POLL_MS = 3000;
const POLL_WHILE_BUSY_MS = 1000;
/** For what no upload or job announces, such as another person's settings. */
const LONGEST_UNREAD_MS = 60_000;

const queryKey = ['activity'];
let lastReadMs = Date.now();

function readAgain(): Promise<void> {
  return queryClient.invalidateQueries({
    predicate: (query) => !query.meta?.immutable && query.queryKey[0] !== queryKey[0],
  });
}

/** The page's own reads then fail too, and mark what it shows as old. They are made again once the server is back. */
async function showFault(error: unknown): Promise<never> {
  if (lastReadMs > 0) await readAgain();
  lastReadMs = 0;
  throw error;
}

async function follow(): Promise<Activity> {
  const before = queryClient.getQueryData<Activity>(queryKey);
  const activity = await call(getActivity).catch(showFault);
  const hasChanged = before && before.version !== activity.version;
  if (!hasChanged && Date.now() - lastReadMs < LONGEST_UNREAD_MS) return activity;
  // That results wait is shown at once. That none does is shown only once the page has read them.
  if (hasUncounted(activity)) queryClient.setQueryData(queryKey, activity);
  await readAgain();
  lastReadMs = Date.now();
  return activity;
}

/** Called once, by the shell. It rests while the tab is hidden. */
export function useFollowing(): void {
  useQuery({
    queryKey,
    queryFn: follow,
    refetchInterval: ({ state: { data } }) => (data && hasUncounted(data) ? POLL_WHILE_BUSY_MS : POLL_MS),
    enabled: Boolean(useSession().data?.caller),
    notifyOnChangeProps: [],
  });
}

/** Whether some results are not in the counts yet. Undefined until the server has said. */
export function useUncounted(): boolean | undefined {
  return useQuery({ queryKey, queryFn: follow, select: hasUncounted, enabled: false }).data;
}
