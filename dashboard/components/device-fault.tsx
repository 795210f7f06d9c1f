import { describeRates, listDeviceFaults } from '../../shared/model/api/devices';
import { variantKey } from '../../shared/model/run';
import { useAll } from '../lib/api';
import { pagePaths } from '../lib/paths';
import { Notice } from './states';

/** Says which suspect devices a case fails on. Given a run, only if its failure is one of those. */
export function DeviceFaults(query: { module: string; name: string; run?: string }) {
  return useAll(listDeviceFaults, { query }).data?.map((fault) => (
    <Notice key={variantKey(fault) + fault.serial} tone="warn">
      Device <a href={pagePaths.devices(fault.serial)}>{fault.serial}</a> is suspect: the case {describeRates(fault)}.
    </Notice>
  ));
}
