/* global addEventListener, document, location */

/** `mount(root, props, hydrates)` shows the app, and returns a function that shows it with other props. */
export async function boot(mount) {
  const state = JSON.parse(document.getElementById('state').textContent);
  const root = document.getElementById(state.rootId);
  let update = state.props && (await mount(root, state.props, state.hydrates));

  async function showRoute() {
    const path = state.hashRoutes
      ? location.hash.slice(1) || '/'
      : location.pathname.replace(/\/?(index\.html)?$/, '/');
    const reply = await fetch(`/api${path}page.json`);
    if (!reply.ok) return root.replaceChildren('404');
    const props = { ...(await reply.json()), base: state.hashRoutes ? '#' : '' };
    document.title = props.page.title;
    if (update) update(props);
    else update = await mount(root, props, false);
  }

  if (state.fetches) setTimeout(showRoute, state.delayMs);
  if (state.hashRoutes) addEventListener('hashchange', showRoute);
  if (state.cookieNotice) {
    document.body.append(Object.assign(document.createElement('div'), { textContent: state.props.frame.cookies }));
  }
}
