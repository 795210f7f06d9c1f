import { coverageRoutes } from './coverage';
import { performanceRoutes } from './performance';

export const measurementRoutes = [...performanceRoutes, ...coverageRoutes];
