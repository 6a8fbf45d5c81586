<script lang="ts">
  import { page } from '$app/state';
  import { admin, tokens, users } from '$lib/messages/admin';
  import { mediaSettings } from '$lib/messages/media-settings';
  import { shell } from '$lib/messages/shell';
  import { webhooks } from '$lib/messages/webhooks';
  import PageTitle from '$lib/ui/PageTitle.svelte';
  import Tabs from '$lib/ui/Tabs.svelte';

  let { children } = $props();

  const tabs = $derived(
    [
      { href: '/admin', label: users.title() },
      { href: '/admin/tokens', label: tokens.title() },
      { href: '/admin/webhooks', label: webhooks.title() },
      { href: '/admin/media', label: mediaSettings.title() },
    ].map((tab) => ({ ...tab, current: tab.href === page.url.pathname })),
  );
</script>

<PageTitle title={tabs.find(({ current }) => current)?.label ?? shell.administration()} />
<h1>{shell.administration()}</h1>
<Tabs label={admin.sections()} {tabs} />
{@render children()}
