// Takes any mail, and keeps none.
import { SMTPServer } from 'smtp-server';

const sink = new SMTPServer({
  authOptional: true,
  disabledCommands: ['STARTTLS'],
  disableReverseLookup: true,
  onData: (stream, _session, done) => stream.on('end', done).resume(),
});
sink.listen(0, '127.0.0.1', () => console.error(`It is at smtp://127.0.0.1:${sink.server.address().port}, listening.`));
