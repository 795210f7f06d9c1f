import { getSession } from '../../shared/model/api/access';
import { listProjects, type Project } from '../../shared/model/api/projects';
import { holdsRole, type Role } from '../../shared/model/caller';
import { useApi } from './api';

export function useSession() {
  return useApi(getSession);
}

/** False until the session is known. The server decides; this only hides what would be refused. */
export function useHasRole(role: Role): boolean {
  const caller = useSession().data?.caller;
  return caller !== undefined && holdsRole(caller, role);
}

/** Those that the caller may open. Empty until they are known. */
export function useProjects(): Project[] {
  const session = useSession().data;
  return (
    useApi(listProjects, {}, { enabled: Boolean(session?.caller) }).data?.items ?? session?.visitor?.projects ?? []
  );
}
