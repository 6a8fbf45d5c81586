import articles from '../../sveltekit-kitchen-ja.json';

export const load = () => ({ list: articles.map(({ id, title }) => ({ id, title })) });
