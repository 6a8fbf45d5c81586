<script lang="ts">
  import type { Package } from '$core/contracts/packages';
  import { Action } from '$lib/api/action.svelte';
  import { publishPackage } from '$lib/api/packages';
  import { config } from '$lib/messages/config';
  import Button from '$lib/ui/Button.svelte';
  import Card from '$lib/ui/Card.svelte';

  let { pack, onpublished }: { pack: Package; onpublished?: () => void } = $props();

  const action = new Action();
  const obstacle = $derived.by(() => {
    if (pack.query_count + pack.account_count === 0) return config.needsSources();
    return pack.has_draft ? undefined : config.nothingToPublish();
  });

  async function publish() {
    const published = await action.run({
      confirm: {
        title: config.publishQuestion({ name: pack.name }),
        effect: config.publishEffect(),
        verb: config.publish(),
      },
      call: () => publishPackage(pack.package_id),
      done: config.published,
    });
    if (published) onpublished?.();
  }
</script>

<Card title={config.publish()}>
  <div class="row spread">
    <p class="muted">{obstacle ?? config.contents({ queries: pack.query_count, accounts: pack.account_count })}</p>
    <Button variant="primary" disabled={Boolean(obstacle)} busy={action.busy} onclick={publish}>
      {config.publish()}
    </Button>
  </div>
</Card>
