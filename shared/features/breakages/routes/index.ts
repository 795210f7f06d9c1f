import { caseRoutes } from './breakages';
import { triageRoutes } from './triage';
import { variantRoutes } from './variants';

export const breakageRoutes = [...caseRoutes, ...triageRoutes, ...variantRoutes];
