// The public address: uploads, and every other call that carries a token.
import { http } from '@google-cloud/functions-framework';
import { apiFunction } from '../../shared/platform/google/api-function';
import { withFormatCheck } from '../../shared/storage/format';
import { createApi } from '../api';

export const upload = apiFunction((ports, options) => createApi(withFormatCheck(ports), options));
http('upload', upload);
