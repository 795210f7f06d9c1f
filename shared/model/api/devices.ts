import { z } from 'zod';
import { Variant } from '../run';
import { endpoint, pageOf, PageQuery } from './endpoint';

const Rates = z.object({
  failed: z.int().describe('Of `runs`'),
  runs: z
    .int()
    .describe("The device's runs since the case began to fail on it. Retries count with their first attempt."),
  failedElsewhere: z.int(),
  runsElsewhere: z.int(),
});

export function describeRates({ failed, runs, failedElsewhere, runsElsewhere }: z.infer<typeof Rates>): string {
  return `fails on this device in ${failed} of ${runs} runs, and in ${failedElsewhere} of ${runsElsewhere} elsewhere`;
}

export const DeviceFault = Variant.extend(Rates.shape).extend({
  serial: z.string(),
  module: z.string(),
  case: z.string(),
  runId: z.string().describe('The last run in which it failed on the device'),
});
export type DeviceFault = z.infer<typeof DeviceFault>;

const Use = z.object({
  runs: z.int().describe('Invocations, retries included'),
  hours: z.number(),
  lostCount: z.int().describe('The runs that lost a device'),
  lastUsedAt: z.iso.datetime(),
  lastPlanRunId: z.string(),
});

export const LabDevice = Use.extend({
  serial: z.string(),
  product: z.string().describe('In its last run'),
  host: z.string().describe('In its last run'),
  suspect: z.boolean().describe('Cases fail on it that pass on its siblings, beyond chance'),
  since: z.iso.datetime().optional().describe('When it was found suspect'),
  caseCount: z.int().optional().describe('The cases that fail because of it'),
  example: DeviceFault.optional().describe('The strongest evidence against it'),
});
export type LabDevice = z.infer<typeof LabDevice>;

export const LabHost = Use.extend({ host: z.string(), deviceCount: z.int() });
export type LabHost = z.infer<typeof LabHost>;

export const listDevices = endpoint({
  method: 'get',
  path: '/api/v1/devices',
  summary: 'List the devices of the last 30 days of testing, the suspect ones first',
  role: 'viewer',
  query: PageQuery,
  response: pageOf(LabDevice),
});

export const listHosts = endpoint({
  method: 'get',
  path: '/api/v1/hosts',
  summary: 'List the hosts of the last 30 days of testing',
  role: 'viewer',
  query: PageQuery,
  response: pageOf(LabHost),
});

const FaultFilter = z
  .object({
    serial: z.string(),
    module: z.string(),
    name: z.string().describe('Of a case'),
    run: z.string().describe('Only the failures of the run with this ID'),
  })
  .partial();
export type FaultFilter = z.infer<typeof FaultFilter>;

export const listDeviceFaults = endpoint({
  method: 'get',
  path: '/api/v1/device-faults',
  summary: 'List the cases that fail because of a suspect device',
  role: 'viewer',
  query: PageQuery.extend(FaultFilter.shape),
  response: pageOf(DeviceFault),
});
