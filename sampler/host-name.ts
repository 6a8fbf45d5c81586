const MAX_HOST_NAME = 253;
const LABEL = /^(?!-)[a-z0-9_-]{1,63}(?<!-)$/;
// The URL parser would quietly drop or decode these, and so turn a URL or a typo into a name.
const NO_PART_OF_A_NAME = /[\s/\\:@?#%\p{Cc}]/u;

/** The one spelling of a host name: lower case, in punycode, without a final dot. Null for anything else, IP addresses too. */
export function toHostName(text: string): string | null {
  const given = text.trim();
  if (given.length > 4 * MAX_HOST_NAME || NO_PART_OF_A_NAME.test(given) || !URL.canParse(`http://${given}`))
    return null;
  const name = new URL(`http://${given}`).hostname.replace(/\.$/, '');
  const isName = name.length <= MAX_HOST_NAME && name.split('.').every((label) => LABEL.test(label));
  return isName && !/^[\d.]+$/.test(name) ? name : null;
}

export const notAHostName = (text: string): string =>
  `${JSON.stringify(text.slice(0, 300))} is not a host name. Give one like example.com, with no scheme, port or path`;
