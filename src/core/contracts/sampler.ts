// The sampler's API. Every list is `pageOf(item)`, and every error has the shape of `errorSchema`.
export * from './sampler-api/claims.ts';
export * from './sampler-api/domains.ts';
export * from './sampler-api/fields.ts';
export * from './sampler-api/session.ts';
export * from './sampler-api/status.ts';
