import articles from '../../../../sveltekit-consent-en.json';

export const entries = () => articles.map(({ id }) => ({ id }));

export function load({ params }) {
  const { id, title } = articles.find(({ id }) => id === params.id);
  return { id, title };
}
