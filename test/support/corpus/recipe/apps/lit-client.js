/* global customElements */
import { html, LitElement } from 'lit';

const list = (links) =>
  html`<ul>
    ${links.map(({ path, title }) => html`<li><a href=${path}>${title}</a></li>`)}
  </ul>`;
const paragraphs = (texts) => texts.map((text) => html`<p>${text}</p>`);

class SitePage extends LitElement {
  static properties = { page: {} };
  render() {
    return html`<h1>${this.page.title}</h1>
      ${paragraphs(this.page.paragraphs)}${list(this.page.links)}`;
  }
}

class SiteApp extends LitElement {
  static properties = { frame: {}, page: {} };
  render() {
    return html`<nav>${list(this.frame.menu)}</nav>
      <site-page .page=${this.page}></site-page>
      <footer>${paragraphs(this.frame.footer)}</footer>`;
  }
}

customElements.define('site-page', SitePage);
customElements.define('site-app', SiteApp);

export function mount(root, props) {
  const app = root.appendChild(Object.assign(new SiteApp(), props));
  return (next) => Object.assign(app, next);
}
