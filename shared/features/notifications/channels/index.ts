import type { Channel } from './channel';
import { googleChat } from './google-chat';
import { mail } from './mail';
import { signedJson } from './signed-json';
import { slack } from './slack';

export const CHANNELS: readonly Channel[] = [mail, slack, googleChat, signedJson];
