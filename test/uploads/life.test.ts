import { lifeAfter, newlyQueued } from '../../shared/features/uploads/rules/life';

const MINUTE = 60_000;
const NOW = 1000 * MINUTE;
const queued = newlyQueued(NOW - 20 * MINUTE);
const ingested = { status: 'ingested', finishedAt: '' };
const setAside = { status: 'set-aside', finishedAt: '', error: 'Old', revivals: 1, dueAt: NOW };
const deleting = { status: 'deleting', dueAt: NOW };

it.each([
  [
    'an overdue upload is published again, with a longer wait',
    queued,
    { type: 'revive' },
    { status: 'queued', revivals: 1, dueAt: NOW + 60 * MINUTE, requeuedAt: undefined },
  ],
  [
    'one that was set aside loses its error when it is revived',
    setAside,
    { type: 'revive' },
    { status: 'queued', revivals: 2, error: undefined, requeuedAt: NOW },
  ],
  ['a second ingest knows of the first', ingested, { type: 'requeue' }, { status: 'queued', requeuedAt: NOW }],
  ['a failed attempt leaves its cause', queued, { type: 'fail', error: 'Away' }, { status: 'queued', error: 'Away' }],
  [
    'a dead letter sets it aside until later',
    { ...queued, error: 'Away' },
    { type: 'dead-letter' },
    { status: 'set-aside', error: expect.stringMatching(/Away$/), dueAt: NOW + 15 * MINUTE },
  ],
  [
    'the job gives up after four revivals',
    { ...queued, revivals: 4 },
    { type: 'dead-letter' },
    { status: 'set-aside', dueAt: undefined },
  ],
  ['any upload can be deleted', queued, { type: 'delete' }, { status: 'deleting', dueAt: NOW + 2 * MINUTE }],
])('%s', (_, life, event, expected) => expect(lifeAfter(life, event, NOW)).toMatchObject(expected));

it.each([
  ['an upload that is not due yet is revived', newlyQueued(NOW), { type: 'revive' }],
  ['an ingested upload is revived', ingested, { type: 'revive' }],
  ['a late dead letter meets an ingested upload', ingested, { type: 'dead-letter' }],
  ['a deleted upload is queued again', deleting, { type: 'requeue' }],
])('nothing changes when %s', (_, life, event) => expect(lifeAfter(life, event, NOW)).toBeUndefined());
