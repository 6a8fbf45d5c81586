// MOVED
export * from '../drafts/publish.ts';
