import { hydrate, render } from 'preact';
import { App } from './App.jsx';

export function mount(root, props, hydrates) {
  (hydrates ? hydrate : render)(<App {...props} />, root);
  return (next) => render(<App {...next} />, root);
}
