import articles from '../../../../sveltekit-links-zh.json';

export const entries = () => articles.map(({ id }) => ({ id }));

export function load({ params }) {
  const { id, title, paragraphs } = articles.find(({ id }) => id === params.id);
  return { id, title, about: paragraphs[0] };
}
