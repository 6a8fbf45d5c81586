import articles from '../../sveltekit-player-ko.json';

export const load = () => ({ list: articles.map(({ id, title }) => ({ id, title })) });
