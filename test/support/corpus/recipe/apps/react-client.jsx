import { startTransition } from 'react';
import { createRoot, hydrateRoot } from 'react-dom/client';
import { App } from './App.jsx';

export function mount(element, props, hydrates) {
  const root = hydrates ? hydrateRoot(element, <App {...props} />) : createRoot(element);
  if (!hydrates) root.render(<App {...props} />);
  return (next) => startTransition(() => root.render(<App {...next} />));
}
