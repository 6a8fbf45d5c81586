import { test } from 'vitest';
import { checkExampleCrawler } from '../support/examples.ts';
import { useService } from '../support/service.ts';

const service = useService({ start: new Date().toISOString() });

test('the Python example crawls, stores and reports', () => checkExampleCrawler(service, 'crawler.py'));
