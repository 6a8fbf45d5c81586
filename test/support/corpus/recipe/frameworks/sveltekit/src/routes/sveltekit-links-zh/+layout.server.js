import articles from '../../sveltekit-links-zh.json';

export const load = () => ({ list: articles.map(({ id, title }) => ({ id, title })) });
