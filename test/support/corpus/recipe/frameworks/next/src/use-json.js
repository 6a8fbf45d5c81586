import { useEffect, useState } from 'react';

/** Undefined until the answer has come, and for good if it is an error. A null `url` waits. */
export function useJson(url) {
  const [value, setValue] = useState();
  useEffect(() => {
    if (url) fetch(url).then(async (answer) => answer.ok && setValue(await answer.json()));
  }, [url]);
  return value;
}
