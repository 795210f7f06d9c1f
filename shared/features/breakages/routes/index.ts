import { caseRoutes } from './breakages';
import { productRoutes } from './products';
import { triageRoutes } from './triage';
import { variantRoutes } from './variants';

export const breakageRoutes = [...productRoutes, ...caseRoutes, ...triageRoutes, ...variantRoutes];
