<script lang="ts">
  import Languages from '@lucide/svelte/icons/languages';
  import { LANGUAGE_TAGS } from '$core/language';
  import { locale } from '$lib/i18n/locale';
  import Button from '$lib/ui/Button.svelte';

  const OWN_NAMES = { zh: '中文', en: 'English' };
  const other = $derived(locale.current === 'zh' ? 'en' : 'zh');
</script>

<Button variant="quiet" lang={LANGUAGE_TAGS[other]} onclick={() => (locale.current = other)}>
  <Languages size={16} aria-hidden="true" />{OWN_NAMES[other]}
</Button>
