import { urlOf, type Endpoint, type RequestOf } from '../../shared/model/api/endpoint';
import { pagePathsBelow } from '../../shared/model/pages';
import { DEFAULT_PROJECT } from '../../shared/model/projects';

/** The project's path, which every page and API address lies below. Empty at the root. To change it, load a page. */
export const BASE_PATH = /^\/p\/[^/]+/.exec(location.pathname)?.[0] ?? '';

export const PROJECT = BASE_PATH.slice('/p/'.length) || DEFAULT_PROJECT;

/** The project's address, as a command would be given it. */
export const BASE_URL = location.origin + BASE_PATH;

export const pagePaths = pagePathsBelow(BASE_PATH);

/** For a link to the API, such as a download. */
export function apiPath<E extends Endpoint>(endpoint: E, request?: RequestOf<E>): string {
  return BASE_PATH + urlOf(endpoint, request);
}

/** A path as the pages' patterns have it: without the base or a final slash. Undefined if it is not below the base. */
export function withoutBase(pathname: string): string | undefined {
  if (!`${pathname}/`.startsWith(`${BASE_PATH}/`)) return undefined;
  return pathname.slice(BASE_PATH.length).replace(/\/$/, '') || '/';
}
