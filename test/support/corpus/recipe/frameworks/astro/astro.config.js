import svelte from '@astrojs/svelte';

export default { integrations: [svelte()] };
