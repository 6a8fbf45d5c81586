import articles from '../../sveltekit-consent-en.json';

export const load = () => ({ list: articles.map(({ id, title }) => ({ id, title })) });
