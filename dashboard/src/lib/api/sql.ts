import type { NewSavedQuery, SavedQuery, SqlExample, SqlFormat, SqlSchema } from '$core/contracts/sql';
import { locale } from '$lib/i18n/locale';
import { call, endpoint, request, type Page } from './client';
import type { PageQuery } from './paged-list.svelte';

export const sqlSchema = endpoint<SqlSchema>('/sql/schema');
export const sqlExamples = endpoint<Page<SqlExample>>('/sql/examples');
export const savedQueries = (query: PageQuery) => endpoint<Page<SavedQuery>>('/sql/saved-queries', query);
export const savedQueryOf = (id: string) => endpoint<SavedQuery>(`/sql/saved-queries/${encodeURIComponent(id)}`);

export const saveQuery = (body: NewSavedQuery) => call<SavedQuery>('POST', '/sql/saved-queries', { body });
export const changeSavedQuery = (id: string, body: Partial<NewSavedQuery>) => call('PATCH', savedQueryOf(id), { body });
export const deleteSavedQuery = (id: string) => call('DELETE', savedQueryOf(id));

export const runQuery = async (query: string, format: SqlFormat): Promise<Blob> =>
  (await request('POST', endpoint('/sql', { language: locale.current }), { body: { query, format } })).blob();
