import adapter from '@sveltejs/adapter-static';

export default { kit: { adapter: adapter(), paths: { relative: false }, prerender: { crawl: false } } };
