export { createProject } from './life';
export { inEachProject, portsOfProject, servicesByName } from './ports';
export { projectRoutes } from './routes';
export {
  allProjects,
  getExportedSettings,
  getProject,
  PROJECT_KIND,
  putExportedSettings,
  type StoredProject,
} from './store';
export { jobInTurns, TURN_MS, type Turn } from './turns';
export { projectsOfAccount } from './list';
export { wake } from './waking';
