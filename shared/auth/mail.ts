// Mail must stop when access ends, so each message is checked as it is sent.
import { labOf, type Ports } from '../platform/ports';
import { isValid } from './api-tokens';
import { roleOf } from './roles';
import { allTokens, getPerson, getRoles, hasLostAccess, type Person } from './store';

/** A provider never says that an account has ended. Only a sign-in shows that it has not. */
export const PAUSE_MAIL_AFTER_DAYS = 30;

export type MailAccess = { status: 'open' | 'ended' } | { status: 'paused'; person: Person };

/** Whether an address may still be sent this project's results. A sender through the mail channel need not ask. */
export async function mayGetMail(ports: Ports, address: string): Promise<boolean> {
  return (await mailAccessOf(ports, address)).status === 'open';
}

/** An address that nobody ever signed in with, such as a team's list, is open: only an administrator can have named it. */
export async function mailAccessOf(ports: Ports, address: string): Promise<MailAccess> {
  const [email, lab] = [address.toLowerCase(), labOf(ports)];
  const { entities, settings, now } = ports;
  const [tokens, labTokens, person] = await Promise.all([
    allTokens(entities, email),
    ports.project ? allTokens(lab.entities, email) : [],
    getPerson(lab.entities, email),
  ]);
  const admitting = [...tokens, ...labTokens.filter(({ role }) => role === 'administrator')];
  if (admitting.some((token) => isValid(token, now()))) return { status: 'open' };

  const isRecipient = settings.VTS_MAIL_TO?.some((each) => each.toLowerCase() === email);
  if (person && (await roleOf(ports, person))) {
    const isRecent = now() - person.signedInAtMs < PAUSE_MAIL_AFTER_DAYS * 24 * 3600_000;
    return isRecent || isRecipient ? { status: 'open' } : { status: 'paused', person };
  }
  const isKeptOut = (await getRoles(entities)).grants.some(({ who, role }) => who === email && role === 'none');
  if (isKeptOut || tokens.length > 0 || (await hasLostAccess(entities, email))) return { status: 'ended' };
  if (isRecipient) return { status: 'open' };
  const isKnown = person !== undefined || labTokens.length > 0 || (await hasLostAccess(lab.entities, email));
  return { status: isKnown ? 'ended' : 'open' };
}
