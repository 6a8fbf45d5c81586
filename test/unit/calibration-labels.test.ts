import { describe, expect, it } from 'vitest';
import { readLabels } from '../../sampler/calibration/labels.ts';

const HEADER = 'domain,label,language,labelled_by';
const CLEAN = `${HEADER}\nshop.test,csr,zh,human\ndocs.test,partial,en,\n`;
const EXPECTED = [
  { domain: 'shop.test', label: 'csr', language: 'zh', labelled_by: 'human' },
  { domain: 'docs.test', label: 'partial', language: 'en', labelled_by: 'unstated' },
];
const read = (content) => readLabels(Buffer.from(content));

describe('a file of labels', () => {
  it.each([
    ['clean', CLEAN],
    ['with a BOM and CRLF', `\uFEFF${CLEAN.replaceAll('\n', '\r\n')}`],
    ['in UTF-16 with tabs', Buffer.from(`\uFEFF${CLEAN.replaceAll(',', '\t')}`, 'utf16le')],
    ['in GB18030', Buffer.from(CLEAN.replace('zh', '\xD6\xD0\xCE\xC4'), 'latin1')],
    ['with a title, semicolons and empty rows', `Labels, May\n;;;\n${CLEAN.replaceAll(',', ';')};;;\n`],
    [
      'in Chinese',
      '语种,域名,备注,标注,标注者\n中文,shop.test,"一,\n二",客户端渲染,人工\n英语,docs.test,27" 屏,混合\n',
    ],
    ['as typed', 'Host, Label, Lang, Labeled By\nhttps://Shop.test/, CSR, zh-CN, Human\ndocs.test., mixed, English'],
    ['with a domain twice', `${CLEAN.replace('human', 'model')}SHOP.test,csr,zh,human\n`],
  ])('reads %s', (_, content) => {
    expect(read(content)).toEqual(EXPECTED);
  });

  it('names every faulty row', () => {
    const rows = ['', 'a.test/page,csr,zh,', 'b.test,spa,fr,', 'c.test,ssr,en,yes', 'shop.test,ssr,zh,'];
    expect(() => read(CLEAN + rows.join('\n'))).toThrow(
      /Row 5: "a.test\/page".*\nRow 6: the label "spa".*\nRow 6: the language "fr".*\nRow 7: labelled_by "yes".*\nRow 8: .* in row 2/,
    );
  });

  it.each([
    ['domain,label\na.test,csr', 'The header lacks language'],
    [`${HEADER}\n`, 'no domains'],
    [`${HEADER},verdict\n`, 'Line 1, label: Two columns'],
    [`${HEADER},note\na.test,csr,en,,"open\nb.test,csr,en,,`, 'Line 2, column 5: A quotation mark'],
    [`${HEADER},note\na.test,csr,en,,"open\nb.test,csr,en,,27" wide`, 'Line 2, column 5: A quotation mark'],
    ['PK\x03\x04', 'Save the labels as CSV'],
  ])('refuses %j', (content, message) => {
    expect(() => read(content)).toThrow(message);
  });
});

it('stops reading at 50,000 rows, blank ones included', () => {
  expect(() => read(`domain,label,language\n${',,\n'.repeat(50_000)}`)).toThrow('more than 50000 rows');
});
