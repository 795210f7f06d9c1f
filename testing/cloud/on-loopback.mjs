// Preloaded into a function's process. The framework would listen on every interface, and not say which port it got.
import { readFileSync } from 'node:fs';
import { Server } from 'node:net';

const { listen } = Server.prototype;
Server.prototype.listen = function (_port, onListening) {
  return listen.call(this, 0, '127.0.0.1', onListening).once('listening', () => process.send(this.address().port));
};

/** On Linux, maxRSS starts from the size of the parent process. */
function peakKibibytes() {
  if (process.platform !== 'linux') return process.resourceUsage().maxRSS;
  return Number(/VmHWM:\s*(\d+)/.exec(readFileSync('/proc/self/status', 'utf8'))[1]);
}

process.on('message', () => process.send(peakKibibytes() * 1024));
process.on('disconnect', () => process.exit());
