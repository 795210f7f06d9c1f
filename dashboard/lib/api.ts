import { keepPreviousData, QueryClient, useInfiniteQuery, useMutation, useQuery } from '@tanstack/react-query';
import { useRef } from 'react';
import { callApi, everyItem } from '../../shared/model/api/client';
import { urlOf, type Endpoint, type Page, type RequestOf, type ResponseOf } from '../../shared/model/api/endpoint';
import { Problem } from '../../shared/model/errors';
import { checkFields } from './field-faults';
import { BASE_PATH } from './paths';

export const queryClient = new QueryClient({
  defaultOptions: {
    queries: {
      // A lab's server may be reachable when the browser believes itself offline.
      networkMode: 'always',
      retry: (failures, error) => failures < 1 && !(error instanceof Problem && error.status < 500),
    },
    mutations: { networkMode: 'always' },
  },
});

/** A body that the server would refuse is not sent: it throws `InvalidFields`. */
export async function call<E extends Endpoint>(
  endpoint: E,
  request?: RequestOf<E>,
  init?: Parameters<typeof callApi>[3],
) {
  if (typeof endpoint.body === 'object') checkFields(endpoint.body, request?.body ?? {});
  // Without it, IAP answers a lapsed session with a redirect to Google, which a script sees only as a network fault.
  const headers = { 'x-requested-with': 'XMLHttpRequest', ...init?.headers };
  return callApi({ baseUrl: BASE_PATH }, endpoint, request, { ...init, headers });
}

export interface ReadOptions {
  enabled?: boolean;
  /** Shows the last answer while a changed request is under way, so that typing does not blank the page. */
  keepPrevious?: boolean;
}

function settingsOf(endpoint: Endpoint, { enabled, keepPrevious }: ReadOptions) {
  return {
    enabled,
    staleTime: endpoint.immutable ? Infinity : 5000,
    placeholderData: keepPrevious ? keepPreviousData : undefined,
    meta: { immutable: endpoint.immutable },
  };
}

const keyOfOne = <E extends Endpoint>(endpoint: E, request: RequestOf<E>) => [
  'one',
  urlOf(endpoint, request),
  request.body,
];

/** Saves `useApi` a call whose answer is known. */
export function rememberAnswer<E extends Endpoint>(endpoint: E, request: RequestOf<E>, answer: ResponseOf<E>): void {
  queryClient.setQueryData(keyOfOne(endpoint, request), answer);
}

export function useApi<E extends Endpoint>(endpoint: E, request: RequestOf<E> = {}, options: ReadOptions = {}) {
  return useQuery<ResponseOf<E>>({
    queryKey: keyOfOne(endpoint, request),
    queryFn: ({ signal }) => call(endpoint, request, { signal }),
    ...settingsOf(endpoint, options),
  });
}

export type ItemOf<E extends Endpoint> = ResponseOf<E> extends Page<infer Item> ? Item : never;

function callPage<E extends Endpoint>(endpoint: E, request: RequestOf<E>, paging: object, signal?: AbortSignal) {
  const query = { ...request.query, ...paging } as RequestOf<E>['query'];
  return call(endpoint, { ...request, query }, { signal }) as Promise<Page<ItemOf<E>>>;
}

export function callAll<E extends Endpoint>(endpoint: E, request: RequestOf<E> = {}, signal?: AbortSignal) {
  return everyItem((paging) => callPage(endpoint, request, paging, signal));
}

/** A whole list, for those that the page sorts or searches itself. */
export function useAll<E extends Endpoint>(endpoint: E, request: RequestOf<E> = {}, options: ReadOptions = {}) {
  return useQuery<ItemOf<E>[]>({
    queryKey: ['all', urlOf(endpoint, request)],
    queryFn: ({ signal }) => callAll(endpoint, request, signal),
    ...settingsOf(endpoint, options),
  });
}

const itemsOf = <Item>({ pages }: { pages: Page<Item>[] }) => pages.flatMap((page) => page.items);

/** A list, a page at a time. `data` holds the items so far; give the result to a `Table` as `pages`. */
export function usePages<E extends Endpoint>(endpoint: E, request: RequestOf<E> = {}, options: ReadOptions = {}) {
  const queryKey = ['pages', urlOf(endpoint, request)];
  const query = useInfiniteQuery({
    queryKey,
    initialPageParam: undefined as string | undefined,
    async queryFn({ pageParam, signal }) {
      // A search of a long list answers with empty pages until it finds something.
      let page = await callPage(endpoint, request, { cursor: pageParam }, signal);
      while (page.items.length === 0 && page.nextCursor) {
        page = await callPage(endpoint, request, { cursor: page.nextCursor }, signal);
      }
      return page;
    },
    getNextPageParam: (page) => page.nextCursor,
    select: itemsOf<ItemOf<E>>,
    ...settingsOf(endpoint, options),
  });
  // With `keepPrevious`, the items that stay need the rest of their page too.
  const lastFirstPage = useRef<ResponseOf<E>>(undefined);
  if (!query.isPlaceholderData)
    lastFirstPage.current = queryClient.getQueryData<{ pages: ResponseOf<E>[] }>(queryKey)?.pages[0];
  const firstPage = lastFirstPage.current;
  return { ...query, firstPage, loadAll: () => callAll(endpoint, request) };
}

export function refreshAll(): Promise<void> {
  return queryClient.invalidateQueries({ predicate: (query) => !query.meta?.immutable });
}

/** A call that changes something. What the page shows is read again after it. */
export function useAction<E extends Endpoint>(endpoint: E) {
  return useMutation({ mutationFn: (request: RequestOf<E>) => call(endpoint, request), onSuccess: refreshAll });
}
