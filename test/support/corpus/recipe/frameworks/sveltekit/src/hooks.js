/** In a browser, the host's name says which folder of routes is meant. */
export const reroute = ({ url }) =>
  url.hostname.endsWith('.test') ? `/${url.hostname.slice(0, -5)}${url.pathname}` : undefined;
