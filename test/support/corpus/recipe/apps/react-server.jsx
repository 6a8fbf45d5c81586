import { renderToString } from 'react-dom/server';
import { App } from './App.jsx';

export const prerender = (props) => renderToString(<App {...props} />);
