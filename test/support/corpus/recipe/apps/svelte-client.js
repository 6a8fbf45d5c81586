import { hydrate, mount as create } from 'svelte';
import { writable } from 'svelte/store';
import App from './App.svelte';

export function mount(target, props, hydrates) {
  const view = writable(props);
  (hydrates ? hydrate : create)(App, { target, props: { view } });
  return view.set;
}
