import { Readable } from 'node:stream';
import { createAlertJob } from '../../../functions/alert';
import { listDue } from '../../../shared/features/notifications/store/outbox';
import { webhookEntity } from '../../../shared/features/notifications/store/webhook';
import { listPendingModules } from '../../../shared/features/runs/store/pending-run';
import { acceptContent, requeue } from '../../../shared/features/uploads/accept';
import { createIngest } from '../../../shared/features/uploads/ingest';
import { deleteUpload } from '../../../shared/features/uploads/removal/uploads';
import { getUpload } from '../../../shared/features/uploads/store/upload';
import { NotFound } from '../../../shared/model/errors';
import { readEnvironment, Settings } from '../../../shared/model/settings';
import { createLog } from '../../../shared/platform/log';
import { createServices, REQUEST_RETRY_MS } from '../../../shared/storage/services';
import { checkDeliveries, checkRawFiles, endStateOf } from './end-state';
import { Invocation, type Faults } from './faults';
import { answerRequests } from './network';
import { PLATFORMS } from './platforms';
import { HOUR, MINUTE, SECOND, sleep, START, upTo } from './world';

const settings = readEnvironment(Settings, {
  VTS_LOG_LEVEL: process.env.VTS_LOG_LEVEL ?? 'silent',
  VTS_NOTIFY_QUIET_MINUTES: '0.1',
});
const log = createLog(settings);
const WEBHOOK = { id: 'hook', type: 'json', name: 'Hook', url: 'http://127.0.0.1:1/', modules: [], enabled: true };
/** The day's digest is due by then. */
const NEXT_MORNING = START + 24 * HOUR;
const PATIENCE = 12 * HOUR;

/** A lab on one platform, with senders, a topic, a scheduler and a webhook that all misbehave. */
export class Schedule {
  private readonly platform;
  /** Without faults, for looking on. */
  private readonly services;
  /** The ID that the sender of each upload was given. */
  private readonly accepted = new Map<object, string>();
  private readonly webhookRequests = [];
  private running = 0;

  constructor(
    platform: string,
    private readonly faults: Faults,
  ) {
    const subscriber = {
      deliver: (message) => this.push('deliver', message),
      deadLetter: (message) => this.push('deadLetter', message),
    };
    this.platform = PLATFORMS[platform](subscriber, log);
    this.services = createServices({ ...this.platform, settings, log, now: () => Date.now() });
  }

  /** Answers with the end state. */
  async play(rounds) {
    answerRequests((request) => this.receiveWebhook(request));
    try {
      await this.services.entities.put([webhookEntity({ ...WEBHOOK, createdAt: new Date(0).toISOString() })]);
      for (const actions of rounds) {
        this.faults.beginStorm();
        let isAnswered = false;
        void Promise.all(actions.map((action) => this.act(action))).then(() => (isAnswered = true));
        await this.runJobsUntil(async () => isAnswered && (await this.isTakenIn()));
      }
      await this.finish();
      await checkRawFiles(this.services, this.accepted);
      await checkDeliveries(this.services, this.webhookRequests);
      return await endStateOf(this.services);
    } finally {
      this.platform.close();
    }
  }

  private invoke(work) {
    this.running++;
    return new Invocation(this.faults)
      .run(this.platform, (ports) => work({ ...this.services, ...ports }))
      .finally(() => this.running--);
  }

  private request(work) {
    return this.invoke((ports) => work(createServices(ports, REQUEST_RETRY_MS)));
  }

  /** Does `work` once more at some time, whatever becomes of that. */
  private repeatSometimes(work) {
    if (!this.faults.strikes('repeated')) return;
    this.running++;
    void sleep(upTo(10 * MINUTE))
      .then(work)
      .catch(() => {})
      .finally(() => this.running--);
  }

  private act(action) {
    if (action.reingest) return this.insist((services) => requeue(services, this.accepted.get(action.reingest)));
    return action.delete ? this.delete(action.delete) : this.send(action);
  }

  /** Calls until it gets an answer, as a client does. */
  private async insist(work) {
    for (let wait = SECOND; ; wait = Math.min(wait * 2, MINUTE)) {
      await sleep(upTo(wait));
      const [outcome] = await Promise.allSettled([this.request(work)]);
      if (outcome.status === 'fulfilled') return outcome.value;
      if (outcome.reason instanceof NotFound) return undefined;
    }
  }

  private async send(upload) {
    const { content, isWrong, ...submission } = upload;
    const post = (services) =>
      acceptContent(services, submission, submission.kind === 'file' ? Readable.from([content]) : content);
    // To send a file after its deletion is to bring it back.
    if (!isWrong) this.repeatSometimes(() => this.request(post));
    this.accepted.set(upload, await this.insist(post));
  }

  private async delete(upload) {
    await this.insist((services) => deleteUpload(services, this.accepted.get(upload)));
    this.accepted.delete(upload);
  }

  private async push(method, message) {
    const handle = () => this.invoke((services) => createIngest(services)[method](message));
    this.repeatSometimes(handle);
    await sleep(upTo(2 * SECOND));
    await handle();
  }

  private async receiveWebhook({ headers, body }) {
    await sleep(upTo(SECOND));
    if (this.faults.strikes('failed')) return 503;
    this.webhookRequests.push({ id: headers['webhook-id'], body });
    if (this.faults.strikes('timedOut')) throw new Error('The webhook timed out.');
    return 200;
  }

  /** No job waits for the one before it. They thin out while nothing comes of them. */
  private async runJobsUntil(isDone) {
    const deadline = Date.now() + PATIENCE;
    for (let wait = 2 * SECOND; !(await isDone()); wait = Math.min(wait * 3, 20 * MINUTE)) {
      if (Date.now() > deadline) throw new Error('The lab has not caught up in 12 hours.');
      const job = () => this.invoke((ports) => createAlertJob(ports)());
      const delay = Math.floor(Math.random() * wait);
      await sleep(delay);
      job().catch(() => {});
      if (this.faults.strikes('repeated')) job().catch(() => {});
      await sleep(wait - delay);
    }
  }

  private async isTakenIn() {
    const { entities } = this.services;
    for (const id of this.accepted.values()) {
      const { status } = (await getUpload(entities, id)).life;
      if (status === 'queued' || status === 'set-aside') return false;
    }
    return (await listPendingModules(entities)).length === 0;
  }

  /** Lets every straggler end, and the next day's jobs deliver all that is left. */
  private async finish() {
    const isIdle = async () => this.running === 0 && this.platform.isDrained() && (await this.isTakenIn());
    await this.runJobsUntil(isIdle);
    setTimeout.clock.setSystemTime(Math.max(NEXT_MORNING, Date.now()));
    this.faults.beginStorm();
    await this.runJobsUntil(async () => (await isIdle()) && !(await this.hasWorkDue()));
  }

  private async hasWorkDue() {
    const { entities } = this.services;
    const outbox = await listDue(entities, Date.now() + 24 * HOUR);
    if (outbox.length > 0) return true;
    const before = new Date().toISOString();
    for (const kind of ['PlanRun', 'MeasuredTest', 'Upload']) {
      if ((await entities.querySorted({ kind, orderBy: 'due', before, limit: 1 })).length > 0) return true;
    }
    return false;
  }
}
