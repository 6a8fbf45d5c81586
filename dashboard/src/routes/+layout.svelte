<script lang="ts">
  import '$lib/styles/tokens.css';
  import '$lib/styles/base.css';
  import { Toaster } from 'svelte-sonner';
  import { LANGUAGE_TAGS, locale } from '$lib/i18n/locale';
  import { shell } from '$lib/messages/shell';
  import { theme } from '$lib/shell/theme';
  import ConfirmDialog from '$lib/ui/ConfirmDialog.svelte';

  let { children } = $props();

  $effect.pre(() => {
    document.documentElement.lang = LANGUAGE_TAGS[locale.current];
    document.documentElement.dataset.theme = theme.current;
  });
</script>

{@render children()}
<ConfirmDialog />
<Toaster theme={theme.current} containerAriaLabel={shell.notifications()} />
