import articles from '../../../../sveltekit-player-ko.json';

export const entries = () => articles.map(({ id }) => ({ id }));

export function load({ params }) {
  const { id, title, paragraphs } = articles.find(({ id }) => id === params.id);
  return { id, title, summary: paragraphs[0] };
}
