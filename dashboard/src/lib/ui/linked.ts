import type { Attachment } from 'svelte/attachments';
import { page } from '$app/state';

/** Scrolls to an element that the URL's fragment names. It came after its data, too late for the browser to find it. */
export const showIfLinked: Attachment = (element) => {
  if (page.url.hash === `#${element.id}`) element.scrollIntoView({ block: 'center' });
};
