import { Box, CircleX, FlaskConical, Layers, Smartphone, type LucideIcon } from 'lucide-react';
import type { HitKind, SearchHit } from '../../shared/model/api/search';
import { foldCase } from '../../shared/model/search';
import { pagePaths } from '../lib/paths';

/** Of a long text, this much stays before the first match, so that the match is in view on a phone too. */
const LEAD_LENGTH = 24;
const SHORT_LENGTH = 70;

const casePath = ({ module, name }: SearchHit) => pagePaths.case(module!, name);

export const HIT_KINDS: Record<HitKind, { label: string; Icon: LucideIcon; pathOf(hit: SearchHit): string }> = {
  module: { label: 'Modules', Icon: Box, pathOf: ({ name }) => pagePaths.module(name) },
  build: {
    label: 'Builds',
    Icon: Layers,
    pathOf: ({ name, product }) =>
      product ? pagePaths.build({ product, build: name }) : pagePaths.compare({ head: `build:${name}` }),
  },
  device: { label: 'Devices', Icon: Smartphone, pathOf: ({ name }) => pagePaths.devices(name) },
  failure: { label: 'Failing now', Icon: CircleX, pathOf: casePath },
  case: { label: 'Cases', Icon: FlaskConical, pathOf: casePath },
};

function Marked({ text, words }: { text: string; words: readonly string[] }) {
  const folded = foldCase(text);
  const places = words
    .map((word) => ({ start: folded.indexOf(word), length: word.length }))
    .filter(({ start }) => start >= 0)
    .sort((left, right) => left.start - right.start);
  const spare = text.length - SHORT_LENGTH;
  const cut = Math.max(0, Math.min(spare, (places[0]?.start ?? 0) - LEAD_LENGTH));
  let end = cut;
  const parts = places.flatMap(({ start, length }, at) => [
    text.slice(end, start),
    <mark key={at}>{text.slice(Math.max(start, end), (end = Math.max(end, start + length)))}</mark>,
  ]);
  return (
    <span className="hit-text">
      {cut > 0 && '…'}
      {parts}
      {text.slice(end)}
    </span>
  );
}

export function Hit({ hit, words }: { hit: SearchHit; words: readonly string[] }) {
  const { kind, name, module, message, product } = hit;
  const { Icon } = HIT_KINDS[kind];
  const place = { module: '', build: product, device: product, failure: `${module} · ${name}`, case: module }[kind];
  return (
    <>
      <Icon className={kind === 'failure' ? 'bad' : 'muted'} />
      <Marked text={message ?? name} words={words} /> {place && <small className="clip">{place}</small>}
    </>
  );
}
