export { createProject, deleteProject } from './life';
export { inEachProject, portsOfProject, servicesByName } from './ports';
export { projectRoutes } from './routes';
export { allProjects, getProject, PROJECT_KIND, type StoredProject } from './store';
export { jobInTurns, TURN_MS, type Turn } from './turns';
export { projectsOfAccount } from './list';
