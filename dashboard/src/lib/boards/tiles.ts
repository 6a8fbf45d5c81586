// Between a tile and the Explore view that it is a part of.
import type { ExploreTile, Tile } from '$core/contracts/boards';
import { DEFAULT_VIEW, withoutFilter, type ExploreView, type RankedDimension } from '$lib/explore/view';
import { measureName } from '$lib/explore/wording';
import { boards } from '$lib/messages/boards';
import { dimensionNames, explore, orders } from '$lib/messages/explore';

export const boardPath = (id: string): string => `/boards/${encodeURIComponent(id)}`;

export function partOf(view: ExploreView, display: ExploreTile['display'], dimension: RankedDimension): ExploreTile {
  const { measure, filters, interval, order, pivot } = view;
  const figures = { measure, filters, compare: view.compare === 'none' ? 'none' : 'before' } as const;
  switch (display) {
    case 'figure':
      return { display, ...figures };
    case 'trend':
      return { display, ...figures, interval };
    case 'leaderboard':
      // A leaderboard ignores its own filter, so its tile must not claim one.
      return { display, ...figures, filters: withoutFilter(filters, dimension), dimension, order };
    case 'pivot':
      return { display, ...figures, pivot };
  }
}

export function viewOf(part: ExploreTile, range: ExploreView['range']): ExploreView {
  const view = { ...DEFAULT_VIEW, range, measure: part.measure, filters: part.filters, compare: part.compare };
  switch (part.display) {
    case 'figure':
      return view;
    case 'trend':
      return { ...view, interval: part.interval };
    case 'leaderboard':
      return {
        ...view,
        filters: withoutFilter(part.filters, part.dimension),
        expanded: part.dimension,
        order: part.order,
      };
    case 'pivot':
      return { ...view, tab: 'pivot', pivot: part.pivot };
  }
}

export function describePart(part: ExploreTile): string {
  const measure = measureName(part.measure);
  switch (part.display) {
    case 'figure':
      return measure;
    case 'trend':
      return explore.overTime({ measure });
    case 'leaderboard': {
      const ranking = boards.ranking({ measure, dimension: dimensionNames[part.dimension]().toLowerCase() });
      return part.order === 'largest' || part.compare === 'none' ? ranking : `${ranking} · ${orders[part.order]()}`;
    }
    case 'pivot':
      return explore.pivotTitle({ measure });
  }
}

/** What a tile is called while it has no title of its own. */
export const usualTitleOf = (tile: Tile): string =>
  tile.explore ? describePart(tile.explore) : (tile.sql?.name ?? '');

export const titleOf = (tile: Tile): string => tile.title || usualTitleOf(tile);
