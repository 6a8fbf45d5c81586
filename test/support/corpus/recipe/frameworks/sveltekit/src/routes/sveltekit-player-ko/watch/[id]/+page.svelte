<script>
  let { data } = $props();
  let stream = $state();
  $effect(() => {
    fetch(`/api/play/${data.id}.json`).then(async (answer) => (stream = await answer.json()));
  });
</script>

<div class="stage" style="aspect-ratio: 16 / 9">
  {#if stream}<video src={stream.src} controls muted preload="none" width="960" height="540"></video>{/if}
</div>
<section>
  <h1>{data.title}</h1>
  <p>{data.summary}</p>
</section>
