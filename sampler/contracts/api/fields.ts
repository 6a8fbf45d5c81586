import { z } from 'zod';
import { notAHostName, toHostName } from '../../host-name.ts';
import { pageQuery, requiredText, userText } from '../../../core/contracts/common.ts';

export const hostName = z
  .string()
  .transform((text, context) => {
    const name = toHostName(text);
    if (name !== null) return name;
    const params = { code: 'NOT_A_HOST_NAME', values: { text: text.slice(0, 300) } };
    context.addIssue({ code: 'custom', message: notAHostName(text), params });
    return z.NEVER;
  })
  .describe('A host name. It is kept in lower case and punycode');

export const actorName = requiredText(100);
export const note = requiredText(1000);
const keyword = userText.trim().max(253).optional().describe('Part of the domain, in any letter case');

export const domainParams = z.object({ domain: hostName });
export const searchQuery = pageQuery.extend({ keyword });
