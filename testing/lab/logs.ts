// The logs of the lab's newest CTS invocations, which follow their results as `vts-dashboard upload` sends them.
import { buffer } from 'node:stream/consumers';
import { crc32, deflateSync } from 'node:zlib';
import { ZipFile } from 'yazl';
import { waitForOutcome } from '../../cli/client/send';
import { callApi, type Connection } from '../../shared/model/api/client';
import { postUpload } from '../../shared/model/api/uploads';
import { Problem } from '../../shared/model/errors';
import { LogcatWriter } from '../inputs/logcat';
import { outcomesOf } from './faults';
import type { LabModule } from './modules';
import type { Job } from './schedule';

const WAIT_SECONDS = 300;
const COMPOSER_FRAMES = [
  '/vendor/lib64/libGLES_plover.so (plover::Framebuffer::attachColor(plover::Image const&)+412)',
  '/system/lib64/librenderengine.so (android::renderengine::SkiaRenderEngine::drawLayersInternal(bool)+2260)',
  '/system/bin/surfaceflinger (android::compositionengine::Output::composeSurfaces()+1088)',
];

function troubleOf(log: LogcatWriter, message: string): string[] {
  if (message.includes('SurfaceFlinger died')) {
    return [
      log.line('E plover-gles: glFramebufferTexture2D: unsupported format RGBA_1010102'),
      ...log.abort('/system/bin/surfaceflinger', 'framebuffer is incomplete: 0x8cd6', COMPOSER_FRAMES),
    ];
  }
  if (!message.includes('crop region')) return [];
  return [
    log.line('W CameraHal: zoom ratio 2.00 is outside the calibrated range; the crop is reset'),
    log.line(
      "I lowmemorykiller: Kill 'com.android.printspooler' (4127), uid 10088, oom_score_adj 945 to free 61204kB rss; reason: low watermark is breached",
    ),
  ];
}

export async function sendLogs(server: Connection, resultsId: string, modules: LabModule[], job: Job): Promise<void> {
  const [zip, log] = [new ZipFile(), new LogcatWriter(job.startMs)];
  const folder = `logs/${new Date(job.startMs).toISOString().slice(0, 19).replace('T', '_').replace(/[-:]/g, '.')}/inv_1`;
  const lines: string[] = [];
  for (const module of modules) {
    const outcomeOf = outcomesOf(module.name, job);
    for (const testCase of module.cases) {
      const { result, message = '', frames } = outcomeOf(testCase);
      if (result === 'pass' || !frames) continue;
      const name = `${testCase.className}#${testCase.method}`;
      lines.push(...log.chatter(20), log.marker('started', name), ...log.chatter(90), ...troubleOf(log, message));
      lines.push(
        ...log.chatter(4),
        ...log.failure(name, [message, ...frames].join('\n\tat ')),
        log.marker('finished', name),
      );
      zip.addBuffer(
        screenshot(message.includes('died')),
        `${folder}/${name}-${job.serial}-screenshot-on-failure_1.png`,
      );
    }
  }
  if (lines.length === 0) return;
  zip.addBuffer(Buffer.from(`${lines.join('\n')}\n`), `${folder}/device_logcat_test_${job.serial}_1.txt`);
  zip.end();
  const body = await buffer(zip.outputStream);
  await waitForOutcome(server, resultsId, WAIT_SECONDS);
  const { id } = await callApi(server, postUpload, { query: { logsOf: resultsId } }, { body });
  // Logs that have been read are deleted.
  const left = await waitForOutcome(server, id, WAIT_SECONDS).catch((error: unknown) => {
    if (!(error instanceof Problem && error.status === 404)) throw error;
  });
  if (left) throw new Error(`The logs of the simulated lab were not read: ${left.error}`);
}

const [WIDTH, HEIGHT] = [180, 390];

/** A PNG of a test's activity: a title bar, four coloured quarters, and a navigation bar. */
function screenshot(isHalfDrawn: boolean): Buffer {
  const quarters = [0xe5534b, 0x46b17b, 0x4d7fe8, 0xf0b840];
  function colourAt(x: number, y: number): number {
    if (y < 44) return y > 22 && y < 30 && x > 12 && x < 96 ? 0xffffff : 0x263247;
    if (y > 364) return y > 375 && y < 379 && x > 62 && x < 118 ? 0xdddddd : 0x101318;
    return isHalfDrawn && y > 150 + (x >> 5) * 12 ? 0 : quarters[Number(x >= 90) + 2 * Number(y >= 204)]!;
  }
  const rowBytes = 1 + 3 * WIDTH;
  const pixels = Buffer.alloc(rowBytes * HEIGHT);
  for (let y = 0; y < HEIGHT; y++) {
    for (let x = 0; x < WIDTH; x++) pixels.writeUIntBE(colourAt(x, y), y * rowBytes + 1 + 3 * x, 3);
  }
  const word = (value: number) => Buffer.from(value.toString(16).padStart(8, '0'), 'hex');
  const chunk = (type: string, ...data: Buffer[]) => {
    const body = Buffer.concat([Buffer.from(type), ...data]);
    return [word(body.length - type.length), body, word(crc32(body))];
  };
  return Buffer.concat([
    Buffer.from('\x89PNG\r\n\x1a\n', 'latin1'),
    ...chunk('IHDR', word(WIDTH), word(HEIGHT), Buffer.from([8, 2, 0, 0, 0])),
    ...chunk('IDAT', deflateSync(pixels)),
    ...chunk('IEND'),
  ]);
}
