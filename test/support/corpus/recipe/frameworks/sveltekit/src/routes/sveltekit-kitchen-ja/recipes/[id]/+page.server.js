import articles from '../../../../sveltekit-kitchen-ja.json';

export const entries = () => articles.map(({ id }) => ({ id }));

export function load({ params }) {
  const { id, title, paragraphs } = articles.find(({ id }) => id === params.id);
  return { id, title, steps: paragraphs };
}
