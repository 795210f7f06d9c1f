// A device's logcat, as Tradefed saves it: `threadtime` with a UID, and the runner's markers around each test.

const CHATTER = [
  (n: number) => `I ActivityTaskManager: Displayed android.cts.stubs/.StubActivity for user 0: +${n % 400}ms`,
  (n: number) => `D SurfaceFlinger: Finished setting power mode 2 on display ${4619827259835644 + (n % 3)}`,
  (n: number) =>
    `V WindowManager: Sent Transition #${n % 9000} createdAt=+${n % 97}ms via request=TransitionRequestInfo`,
  (n: number) =>
    `D CompatChangeReporter: Compat change id reported: ${171979766 + (n % 50)}; UID 10${n % 300}; state: ENABLED`,
  (n: number) => `W InputDispatcher: channel '${n.toString(16)} StubActivity (server)' ~ Consumer closed input channel`,
  (n: number) =>
    `I cts.stubs: Explicit concurrent mark compact GC freed ${n % 9000}KB AllocSpace bytes, paused ${n % 900}us`,
  (n: number) => `D ConnectivityService: NetworkAgentInfo [${100 + (n % 9)} WIFI] validation passed, SSID: "lab-5g"`,
];

export class LogcatWriter {
  private count = 0;

  constructor(private timeMs: number) {}

  /** `said` is a level, a tag and a text, as in `I Tag: text`. */
  line(said: string, pid = 1404): string {
    this.timeMs += this.count++ % 7;
    const time = new Date(this.timeMs).toISOString().slice(5, 23).replace('T', ' ');
    return `${time}  1000 ${String(pid).padStart(5)} ${String(pid + (this.count % 2) * Number(pid === 1404)).padStart(5)} ${said}`;
  }

  chatter(count: number): string[] {
    return Array.from({ length: count }, () => {
      const varying = Math.imul(this.count, 2654435761) >>> 4;
      return this.line(CHATTER[varying % CHATTER.length]!(varying));
    });
  }

  /** `name` is `Class#method`. */
  marker(event: 'started' | 'failed' | 'finished', name: string): string {
    const [className, method] = name.split('#');
    return this.line(`${event === 'failed' ? 'E' : 'I'} TestRunner: ${event}: ${method}(${className})`, 9120);
  }

  failure(name: string, trace: string): string[] {
    const said = ['----- begin exception -----', ...trace.split('\n'), '----- end exception -----'];
    return [this.marker('failed', name), ...said.map((text) => this.line(`E TestRunner: ${text}`, 9120))];
  }

  /** `frames` are a library and its function each. */
  abort(process: string, message: string, frames: string[]): string[] {
    const all = ['/apex/com.android.runtime/lib64/bionic/libc.so (abort+164)', ...frames];
    const tombstone = [
      '*** *** *** *** *** *** *** *** *** *** *** *** *** *** *** ***',
      `pid: 611, tid: 702, name: RenderEngine  >>> ${process} <<<`,
      'signal 6 (SIGABRT), code -1 (SI_QUEUE), fault addr --------',
      `Abort message: '${message}'`,
      'backtrace:',
      ...all.map(
        (frame, at) => `      #0${at} pc ${(0x5d1c4 + at * 0x31a58).toString(16).padStart(16, '0')}  ${frame}`,
      ),
    ];
    return [
      this.line(
        `F libc    : Fatal signal 6 (SIGABRT), code -1 (SI_QUEUE) in tid 702 (RenderEngine), pid 611 (${process})`,
        611,
      ),
      ...tombstone.map((text) => this.line(`F DEBUG   : ${text}`, 9377)),
    ];
  }
}
