<!-- @component What every page of an app stands in: styles, language, theme, confirmations and toasts. -->
<script lang="ts">
  import '$lib/styles/tokens.css';
  import '$lib/styles/base.css';
  import type { Snippet } from 'svelte';
  import { Toaster } from 'svelte-sonner';
  import { LANGUAGE_TAGS } from '$core/language';
  import { locale } from '$lib/i18n/locale';
  import { shell } from '$lib/messages/shell';
  import { theme } from '$lib/shell/theme';
  import ConfirmDialog from '$lib/ui/ConfirmDialog.svelte';

  let { children }: { children: Snippet } = $props();

  $effect.pre(() => {
    document.documentElement.lang = LANGUAGE_TAGS[locale.current];
    document.documentElement.dataset.theme = theme.current;
  });
</script>

{@render children()}
<ConfirmDialog />
<Toaster theme={theme.current} containerAriaLabel={shell.notifications()} />
