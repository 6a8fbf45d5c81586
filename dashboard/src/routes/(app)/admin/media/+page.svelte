<script lang="ts">
  import { Action } from '$lib/api/action.svelte';
  import { api } from '$lib/api/client';
  import { Resource, UNHURRIED } from '$lib/api/resource.svelte';
  import { mediaSettings } from '$lib/messages/media-settings';
  import Badge from '$lib/ui/Badge.svelte';
  import Button from '$lib/ui/Button.svelte';
  import Card from '$lib/ui/Card.svelte';
  import Loaded from '$lib/ui/Loaded.svelte';

  const settings = new Resource(() => api.endpoint('/media-settings'), UNHURRIED);
  const action = new Action();

  async function allow(isAllowed: boolean) {
    const question = {
      title: mediaSettings.allowTitle(),
      effect: mediaSettings.whenAllowed(),
      verb: mediaSettings.allow(),
    };
    const isDone = await action.run({
      confirm: isAllowed ? question : undefined,
      call: () => api.patch('/media-settings', { body: { allows_outside_thumbnails: isAllowed } }),
    });
    // A page keeps the content security policy that it was loaded with.
    if (isDone) location.reload();
  }
</script>

<Loaded resource={settings}>
  {#snippet children({ has_store, allows_outside_thumbnails: isAllowed })}
    <div class="stack">
      <Card title={mediaSettings.store()}>
        <p>{has_store ? mediaSettings.hasStore() : mediaSettings.noStore()}</p>
      </Card>
      <Card title={mediaSettings.outside()}>
        {#snippet actions()}
          <Badge tone={isAllowed ? 'warn' : 'neutral'}>
            {isAllowed ? mediaSettings.allowed() : mediaSettings.forbidden()}
          </Badge>
          <Button busy={action.busy} onclick={() => allow(!isAllowed)}>
            {isAllowed ? mediaSettings.forbid() : mediaSettings.allow()}
          </Button>
        {/snippet}
        <p>{isAllowed ? mediaSettings.whenAllowed() : mediaSettings.whenForbidden()}</p>
      </Card>
    </div>
  {/snippet}
</Loaded>
