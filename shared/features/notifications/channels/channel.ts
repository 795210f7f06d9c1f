import type { Notification } from '../../../model/notification';
import type { Settings } from '../../../model/settings';
import type { Services } from '../../../storage/services';
import type { StoredNotification } from '../store/notification';
import type { OutgoingMessage } from '../store/outbox';

export interface Recipient {
  /** Unique in its channel, and all that `send` needs to reach it. Never a secret. */
  address: string;
  /** What administrators know it by. */
  name: string;
  notifications: Notification[];
  /** The modules among them that it can mute. */
  favorites?: ReadonlySet<string>;
  /** The owners that have this address. */
  owners?: string[];
}

/** A way to reach people. `Payload` is JSON of less than 900 KB, stored until it has been sent. */
export interface Channel<Payload = unknown> {
  name: string;
  /** Its messages all go through one server, so an outage concerns every address. */
  hasOneServer: boolean;
  /** Who is told which of these. */
  recipients(services: Services, batch: readonly StoredNotification[]): Promise<Recipient[]>;
  /** One for each message, which for people is one in all. */
  compose(recipient: Recipient, settings: Settings): Payload[];
  /** Its messages then stay as they are. */
  isPaused?(services: Services, address: string): Promise<boolean>;
  /** Throws an error that is fit to show when it fails. Answers `dropped` if the recipient has gone. */
  send(
    services: Services,
    message: Pick<OutgoingMessage<Payload>, 'id' | 'address' | 'createdAt' | 'payload'>,
  ): Promise<'sent' | 'dropped'>;
}

/** The server is away or overloaded, as opposed to refusing one message. */
export class Outage extends Error {}

/** For the whole of one attempt, and well within its lease. */
export const SEND_TIMEOUT_MS = 20_000;
