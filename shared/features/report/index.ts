export { reportRoutes } from './routes';
export { recordFigures } from './trends';
export { mailWeeklyReports } from './weekly';
