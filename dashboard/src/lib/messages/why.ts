import { defineMessages } from '../i18n/define-messages.ts';

/** The ways into Explain. They are apart from its own texts, which the overview need not load. */
export const why = defineMessages({
  short: { zh: '原因', en: 'Why?' },
  long: { zh: '入库量为什么变了？', en: 'Why did it change?' },
  basis: {
    zh: '变化均与一周前相比；与今天对应的那一天只计到当前时刻。',
    en: 'Changes are against a week earlier. The day that stands against today counts up to this time of day.',
  },
});
