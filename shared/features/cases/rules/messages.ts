const MESSAGE_START_LENGTH = 1000;

/** For lists that span runs. The run's own list has all of it. */
export function startOfMessage(message: string | undefined): string | undefined {
  return message?.slice(0, MESSAGE_START_LENGTH);
}
