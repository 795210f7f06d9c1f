// The address behind Identity-Aware Proxy: the dashboard, and the same routes as the public one.
import { join } from 'node:path';
import { http } from '@google-cloud/functions-framework';
import { apiFunction } from '../../shared/platform/google/api-function';
import { withFormatCheck } from '../../shared/storage/format';
import { createApi } from '../api';

export const query = apiFunction(
  (ports, options) => createApi(withFormatCheck(ports), options),
  join(import.meta.dirname, 'dashboard'),
);
http('query', query);
