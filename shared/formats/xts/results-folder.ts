// What the folder around a `test_result.xml` adds to it.
import type { Provenance } from '../../model/run';
import type { TextFile } from '../format';

const PROPERTIES = 'device-info-files/PropertyDeviceInfo.deviceinfo.json';
const BUILD_DATE = /"ro\.build\.date\.utc"\s*,\s*"value"\s*:\s*"([1-9]\d{8,9})"/;
/** Such as `2026.03.07_08.49.59.870_8298`. */
const RESULTS_FOLDER = /(?:^|\/)(\d{4}\.\d\d\.\d\d_[^/]{1,200})\/[^/]*$/;

export async function readResultsFolder(file: TextFile): Promise<Provenance> {
  const seconds = BUILD_DATE.exec((await file.readNeighbour?.(PROPERTIES)) ?? '')?.[1];
  return {
    resultsFolder: RESULTS_FOLDER.exec(file.name)?.[1],
    builtAt: seconds && new Date(Number(seconds) * 1000).toISOString(),
  };
}
