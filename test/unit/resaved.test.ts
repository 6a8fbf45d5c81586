import { expect, it } from 'vitest';
import { isResaved } from '../../catalog/imports/resaved.ts';

it.each([
  ['007', '7'],
  ['1e5', '1.00E+05'],
  ['1,000', '1000'],
  ['12.5%', '12.50%'],
  ['7212345678901234567', '7.21235E+18'],
  ['7212345678901234567', '7212345678901230000'],
  ['3-1', '3月1日'],
  ['3/1', '1-Mar'],
  ['march 2024', 'Mar-24'],
  ['2024-03-01', '3/1/2024'],
  ['false', 'FALSE'],
  ['a\r\nb', 'a\nb'],
  ['扣篮 🏀', '扣篮 ??'],
  ['café', 'caf?'],
])('takes %j, saved as %j, for no edit', (text, cell) => expect(isResaved(text, cell)).toBe(true));

it.each([
  ['2024', '2025'],
  ['dunks', 'Dunks'],
  ['3-1', '1-3'],
  ['3-1', '3-2'],
  ['5', '5%'],
  ['why', 'why?'],
  ['7212345678901234567', '7212345678901234568'],
  ['march 2024', 'april 2024'],
  ['扣篮', '扣篮?'],
  ['1990-2000', '2090-2000'],
])('takes %j, changed to %j, for an edit', (text, cell) => expect(isResaved(text, cell)).toBe(false));
