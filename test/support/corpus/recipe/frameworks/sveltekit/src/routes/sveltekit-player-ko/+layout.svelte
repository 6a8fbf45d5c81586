<script>
  let { children } = $props();
</script>

<svelte:head><title>배움 TV</title></svelte:head>
<header><h2><a href="/">배움 TV</a></h2></header>
{@render children()}
<footer>고객센터 평일 10시부터 17시까지 · 강의 영상의 저작권은 강사에게 있습니다</footer>
