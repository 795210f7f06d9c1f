// Our tokenizer beside saxes, a parser that passes the W3C's conformance suite.
import { SaxesParser } from 'saxes';
import { rootElementOf, XmlParser } from '../../shared/formats/syntax/xml';
import { mix } from '../../testing/inputs/cases';

const DOCUMENT = `<?xml version="1.0"?>
<!DOCTYPE a [<!-- it's --><!ENTITY e "<b>]">]>
<!-- a - b -->
<a constructor="1" b = 'x"&amp;&#999;\ty\r\nz>'>one &lt;two&gt;\r\n]] &#x999;
  <é:c d="" e="/"/><![CDATA[ <raw> & ]] ]]]><?pi a?b ?>
  <f
    g="h" >text<!--in--><i /></f >
</a>`;
const BODY = DOCUMENT.indexOf('<a ');
const INSERTS = ['<', '>', '&', '"', "'", '/', '=', ' ', '\n', '\r', '--', ']]>', '<!', '<x>', '</x>', ' g="h"', ';'];

function ours(xml, pieceLength) {
  const events = [];
  const parser = new XmlParser({
    open: (name, attributes) => events.push([name, { ...attributes }]) > 0,
    close: (name, _, text) => events.push([name, text]),
    comment: (text) => events.push(text),
  });
  try {
    for (let at = 0; at < xml.length; at += pieceLength) parser.write(xml.slice(at, at + pieceLength));
    parser.end();
    return events;
  } catch (error) {
    return `line ${parser.line}: ${error.message}`;
  }
}

function theirs(xml) {
  const [events, texts] = [[], ['']];
  const parser = new SaxesParser();
  const addText = (text) => (texts[texts.length - 1] += text);
  parser.on('opentag', ({ name, attributes }) => events.push([name, { ...attributes }]) && texts.push(''));
  parser.on('closetag', ({ name }) => events.push([name, texts.pop()]));
  parser.on('comment', (text) => events.push(text));
  parser.on('text', addText);
  parser.on('cdata', addText);
  try {
    parser.write(xml).close();
    return events;
  } catch {
    return expect.stringMatching(/^line \d+: The XML /);
  }
}

it('reads and refuses what saxes does, wherever the pieces end', () => {
  let read = 0;
  for (let seed = 0; seed < 1500; seed++) {
    const at = BODY + 3 + (mix(seed, 1) % (DOCUMENT.length - BODY - 8));
    const xml = DOCUMENT.slice(0, at) + (INSERTS[seed % 20] ?? '') + DOCUMENT.slice(at + (mix(seed, 2) % 3));
    // We do not look into instructions.
    if (!xml.includes('<?pi ')) continue;
    const whole = ours(xml, Infinity);
    expect({ xml, found: whole }).toEqual({ xml, found: theirs(xml) });
    const inPieces = ours(xml, 1 + (seed % 7));
    expect({ xml, found: inPieces }).toEqual({ xml, found: theirs(xml) });
    if (Array.isArray(whole)) read++;
  }
  expect(read).toBeGreaterThan(200);
});

it.each([
  ['<a>\n<b>\n</a>', 'line 3: The XML is malformed: unexpected close tag.'],
  ['<a>\r\n\r\nx & y\n;</a>', 'line 3: The XML has an undefined entity or a bare "&"'],
  ['<a\nb="1"\nb="2"/>', 'line 3: The XML is malformed: duplicate attribute: b.'],
  ['<a>\n<b\nc=1/></a>', 'line 3: The XML is malformed: expected name="value"'],
  ['<a>\n<b c="\n<"/></a>', 'line 3: The XML is malformed: disallowed character "<"'],
  ['<a>\n\n<?xml version="1.0"?><a/>', 'line 3: The XML is malformed: an XML declaration must be at the start'],
])('gives the line and the cause of the fault in %j', (xml, message) => {
  for (const pieceLength of [1, Infinity]) expect(ours(xml, pieceLength)).toContain(message);
});

it('keeps only the start of a huge value, text or comment', () => {
  const huge = 'x'.repeat(5e6);
  const [[, { b }], comment, [, text]] = ours(`<a b="${huge}"><!--${huge}-->${huge}</a>`, 2 ** 16);
  for (const kept of [b, comment, text]) expect(kept.length / 2 ** 20).toBeCloseTo(1.03, 1);
  expect(ours(`<a><${huge}`, 2 ** 16)).toContain('does not end');
});

it('finds the root past tags in the prolog', () => {
  expect(rootElementOf(DOCUMENT, false)).toBe('a');
});
