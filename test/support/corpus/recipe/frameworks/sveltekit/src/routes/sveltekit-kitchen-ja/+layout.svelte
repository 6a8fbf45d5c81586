<script>
  import { afterNavigate } from '$app/navigation';

  let { children } = $props();
  afterNavigate(() => {
    fetch('http://stats.test/api/event', { method: 'POST', body: location.href }).catch(() => undefined);
    const observer = new IntersectionObserver((entries) => {
      for (const { target, isIntersecting } of entries) if (isIntersecting) target.src = target.dataset.src;
    });
    for (const image of document.querySelectorAll('img[data-src]')) observer.observe(image);
  });
</script>

<svelte:head><title>まいにち台所</title><script async src="http://adverts.test/native.js"></script></svelte:head>
<div class="site-head"><a href="/">まいにち台所</a> 手に入りやすい材料でつくる、ふだんのごはん</div>
<div class="wrap">{@render children()}</div>
<div class="pr-box" data-native="ja"></div>
<div class="site-foot">分量はすべて二人分です。当サイトは広告による収入で運営しています。</div>
