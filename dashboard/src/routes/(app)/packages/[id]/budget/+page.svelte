<script lang="ts">
  import { BUDGET_VIEWS, budgetPath } from '$lib/budget/views';
  import { budget } from '$lib/messages/budget';
  import { getOpenPackage } from '$lib/packages/context';
  import Tabs from '$lib/ui/Tabs.svelte';
  import { getChoice } from '$lib/url-state';
  import Forecast from './Forecast.svelte';
  import Overlap from './Overlap.svelte';
  import Suggestions from './Suggestions.svelte';
  import WhatIf from './WhatIf.svelte';

  const COMPONENTS = { suggestions: Suggestions, overlap: Overlap, forecast: Forecast, 'what-if': WhatIf };

  const open = getOpenPackage();
  const view = $derived(getChoice('view', BUDGET_VIEWS));
  const View = $derived(COMPONENTS[view]);
  // Not a Choice, which would carry one view's filters into the next.
  const tabs = $derived(
    BUDGET_VIEWS.map((one) => ({ label: budget[one](), href: budgetPath(open.id, one), current: one === view })),
  );
</script>

<Tabs variant="segmented" label={budget.views()} {tabs} />
<View />
