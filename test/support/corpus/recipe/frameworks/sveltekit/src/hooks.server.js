export const handle = ({ event, resolve }) =>
  resolve(event, {
    transformPageChunk: ({ html }) => html.replace('%lang%', event.url.pathname.split('/')[1].slice(-2)),
  });
