import { render } from 'svelte/server';
import { readable } from 'svelte/store';
import App from './App.svelte';

export const prerender = (props) => render(App, { props: { view: readable(props) } }).body;
